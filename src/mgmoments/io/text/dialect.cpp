#include <algorithm>
#include <set>

#include "mgmoments/io/text/fields.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

using TextLines = std::vector<std::string_view>;
using LineFields = std::vector<std::string_view>;

constexpr std::size_t kDialectLines = 2000;

bool is_hash_word(std::string_view text) {
  return text.size() > 1 && text[0] == '#' && (is_letter(text[1]) || is_digit(text[1]));
}

/// How many of the lines have fields that pass the test.
template <typename Test>
std::size_t count_split_lines(const TextLines& lines, char delimiter, Test test) {
  FieldSplitter splitter({delimiter, true});
  std::size_t count = 0;
  for (const std::string_view line : lines) {
    splitter.split(line);
    if (test(splitter.fields())) ++count;
  }
  return count;
}

bool has_one_width(const TextLines& lines, char delimiter) {
  std::set<std::size_t> widths;
  count_split_lines(lines, delimiter,
                    [&](const LineFields& fields) { return widths.insert(fields.size()).second; });
  return widths.size() == 1;
}

/// Whether the delimiter stands outside quotes, and before any dictionary or comment.
bool is_cut_by(std::string_view line, char delimiter) {
  line = trimmed(line);
  if (line.ends_with('}') && !line.starts_with('{')) line = line.substr(0, line.find('{'));
  line = trimmed(line.substr(0, line.find(" # ")));
  bool quoted = false;
  char before = ' ';
  for (const char c : line) {
    if (c == '"') quoted = !quoted;
    const bool is_padding = c == '\t' && (before == ',' || before == ';');
    if (c == delimiter && !quoted && !is_padding) return true;
    before = c;
  }
  return false;
}

/// Tabs that only align columns, or that stand among spaces, as in KONECT's "1 2<tab>3".
bool tabs_are_spacing(const TextLines& lines) {
  const std::size_t all_numbers = count_split_lines(
      lines, ' ', [](const LineFields& fields) { return std::ranges::none_of(fields, is_word); });
  const std::size_t spaced = count_split_lines(lines, '\t', [](const LineFields& fields) {
    return std::ranges::any_of(fields, [](auto field) { return field.find(' ') != field.npos; });
  });
  if (spaced > lines.size() - all_numbers) return true;
  const bool doubled = std::ranges::all_of(
      lines, [](std::string_view line) { return line.find("\t\t") != std::string_view::npos; });
  return has_one_width(lines, ' ') && (doubled || !has_one_width(lines, '\t'));
}

/// "a b 1,5", which must not become the nodes "a b 1" and "5".
bool commas_are_decimal(const TextLines& lines) {
  const auto has_only_numbers_cut = [](const LineFields& fields) {
    return fields.size() > 2 && std::ranges::all_of(fields, [](std::string_view field) {
             return field.find(',') == std::string_view::npos || parse_cell(field);
           });
  };
  return count_split_lines(lines, ' ', has_only_numbers_cut) == lines.size() &&
         has_one_width(lines, ' ');
}

char detect_delimiter(const TextLines& lines, bool is_ragged = false) {
  char best = ' ';
  std::size_t most = 0;
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    const auto cut = static_cast<std::size_t>(
        std::ranges::count_if(lines, [&](auto line) { return is_cut_by(line, delimiter); }));
    if (cut > most && (2 * cut >= lines.size() || (is_ragged && delimiter != '|'))) {
      best = delimiter;
      most = cut;
    }
  }
  if (best == '\t' && tabs_are_spacing(lines)) return ' ';
  return best == ',' && commas_are_decimal(lines) ? ' ' : best;
}

}  // namespace

Dialect detect_dialect(std::string_view text, bool is_ragged, char delimiter) {
  TextLines lines;
  TextLines hashed;
  while (!text.empty() && lines.size() < kDialectLines) {
    const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(text.begin(), end);
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    const std::string_view content = trimmed(line);
    if (content.size() == 5 && content.starts_with("sep=")) delimiter = content.back();
    if (is_hash_word(content)) hashed.push_back(line);
    if (!content.empty() && !Dialect{}.is_comment(content)) lines.push_back(line);
  }

  // A table in which every row but a header starts with a hashtag.
  const bool is_all_hashed = lines.size() <= 1 && hashed.size() >= 3 &&
                             detect_delimiter(hashed) != ' ' &&
                             has_one_width(hashed, detect_delimiter(hashed));
  if (delimiter == 0) delimiter = detect_delimiter(is_all_hashed ? hashed : lines, is_ragged);
  const std::size_t hash_targets =
      count_split_lines(lines, delimiter, [&](const LineFields& fields) {
        const bool may_be_remark = delimiter == ' ' && !fields.empty() && parse_number(fields[0]);
        return fields.size() > 1 && is_hash_word(fields[1]) && !may_be_remark;
      });
  const std::size_t hash_pairs = count_split_lines(hashed, delimiter, [](const LineFields& fields) {
    return fields.size() > 1 && is_hash_word(fields[1]);
  });
  // R quotes every name in its header.
  const bool quotes_text =
      !lines.empty() && lines[0].find(std::string{'"', delimiter, '"'}) != std::string_view::npos &&
      trimmed(lines[0]).starts_with('"') && trimmed(lines[0]).ends_with('"');
  return {delimiter, is_all_hashed || hash_targets > 0 || hash_pairs > 1, quotes_text, is_ragged};
}

}  // namespace mgmoments::io
