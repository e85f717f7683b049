#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mgmoments::io {

/// 0x1A is the end-of-file mark of DOS.
constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f' || c == '\x1A';
}

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Bytes beyond ASCII count as letters.
constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) > 127;
}

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Its letters and digits in lower case, so that "Edge Weight" and "edge_weight" compare equal.
std::string folded(std::string_view name);

/// Whether `word` is one of the `words`, which spaces separate.
bool is_one_of(std::string_view word, std::string_view words);

/// A user's text in a message: quoted, printable and cut short.
std::string shown(std::string_view text);

/// Returns the text. Throws InputError unless it is UTF-8.
std::string_view require_utf8(std::string_view text);

/// Up to 18 digits and nothing else.
constexpr std::optional<std::uint64_t> parse_digits(std::string_view text) {
  if (text.empty() || text.size() > 18) return std::nullopt;
  std::uint64_t value = 0;
  for (const char c : text) {
    if (!is_digit(c)) return std::nullopt;
    value = value * 10 + static_cast<std::uint64_t>(c - '0');
  }
  return value;
}

/// A finite decimal number, such as 3, +3.0 or 3e0.
std::optional<double> parse_number(std::string_view text);

/// The same, or with a decimal comma.
std::optional<double> parse_cell(std::string_view text);

/// TRUE or FALSE, yes or no, or their first letters, in any case.
std::optional<bool> parse_truth(std::string_view text);

/// Empty, or the way that R, pandas or a spreadsheet writes no value.
bool is_missing(std::string_view text);

/// Such as #REF!, which is no comment.
bool is_spreadsheet_error(std::string_view text);

/// Neither a number nor missing.
bool is_word(std::string_view text);

/// "1 node", "2 nodes".
std::string count_of(std::uint64_t count, std::string_view noun);

}  // namespace mgmoments::io
