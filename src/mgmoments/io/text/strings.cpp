#include "mgmoments/io/text/strings.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <cmath>

#include "mgmoments/core/error.hpp"

namespace mgmoments::io {
namespace {

/// Steps over one character, and says whether it was well formed.
bool skip_utf8_character(const char*& next, const char* end) {
  namespace utf = boost::locale::utf;
  return utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, end));
}

}  // namespace

std::string folded(std::string_view name) {
  std::string result;
  for (const char c : name) {
    if (!is_letter(c) && !is_digit(c)) continue;
    result += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return result;
}

bool is_one_of(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    const std::string_view first = words.substr(0, words.find(' '));
    if (first == word) return true;
    words.remove_prefix(std::min(words.size(), first.size() + 1));
  }
  return false;
}

std::string shown(std::string_view text) {
  std::string result = "'";
  const char* end = text.data() + text.size();
  for (const char* next = text.data(); next != end;) {
    if (result.size() > 60) return result + "...'";
    const char* start = next;
    if (skip_utf8_character(next, end) && static_cast<unsigned char>(*start) >= ' ') {
      result.append(start, next);
    } else {
      result += '?';
    }
  }
  return result + "'";
}

std::string_view require_utf8(std::string_view text) {
  const char* end = text.data() + text.size();
  for (const char* next = text.data(); next != end;) {
    if (!skip_utf8_character(next, end)) {
      throw InputError(
          "{} is not UTF-8: save the file as UTF-8, or convert it, as with iconv -f WINDOWS-1252 "
          "-t UTF-8",
          shown(text));
    }
  }
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  if (const auto whole = parse_digits(text)) return static_cast<double>(*whole);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* start = text.data();
  const char* end = start + text.size();
  const auto parsed = std::from_chars(start, end, value);
  if (parsed.ec != std::errc{} || parsed.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<double> parse_cell(std::string_view text) {
  if (const auto value = parse_number(text)) return value;
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos || comma == 0 || comma + 1 == text.size()) {
    return std::nullopt;
  }
  std::string pointed(text);
  pointed[comma] = '.';
  return parse_number(pointed);
}

std::optional<bool> parse_truth(std::string_view text) {
  if (text.empty() || text.size() > 5 || !std::ranges::all_of(text, is_letter)) return std::nullopt;
  if (is_one_of(folded(text), "true t yes y")) return true;
  return is_one_of(folded(text), "false f no n") ? std::optional(false) : std::nullopt;
}

bool is_missing(std::string_view text) {
  return text.empty() || is_one_of(text, "NA N/A n/a #N/A NaN nan -nan NULL null None - .");
}

bool is_spreadsheet_error(std::string_view text) {
  return is_one_of(text, "#N/A #REF! #DIV/0! #NAME? #VALUE! #NUM! #NULL!");
}

bool is_word(std::string_view text) {
  return !parse_cell(text) && !is_missing(text);
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace mgmoments::io
