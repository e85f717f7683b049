#include "mgmoments/io/text/fields.hpp"

#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

bool is_dictionary_field(std::string_view rest, std::size_t index) {
  return index >= 2 && rest.starts_with('{') && trimmed(rest).ends_with('}');
}

/// Cells pasted from the web keep no-break spaces.
std::string_view trimmed_cell(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  text = trimmed(text);
  while (text.starts_with(kNoBreakSpace)) text = trimmed(text.substr(2));
  while (text.ends_with(kNoBreakSpace)) text = trimmed(text.substr(0, text.size() - 2));
  return text;
}

}  // namespace

bool Dialect::is_comment(std::string_view line) const {
  if (line.starts_with('#')) {
    if (is_spreadsheet_error(line.substr(0, line.find_first_of(" \t,;|")))) return false;
    return !hash_labels || line.size() == 1 || is_blank(line[1]) || line[1] == '#';
  }
  return line.starts_with('%') || line.starts_with("// ");
}

bool FieldSplitter::split(std::string_view line) {
  fields_.clear();
  unquoted_.clear();
  doubtful_ = {};
  if (unquoted_.capacity() < line.size()) unquoted_.reserve(line.size());
  return dialect_.is_spaced() ? split_spaced(line) : split_delimited(line);
}

FieldSplitter::Quote FieldSplitter::take_quoted(std::string_view& rest) {
  const std::size_t start = unquoted_.size();
  const auto ends_at = [&](std::size_t at) { return at == rest.size() || ends_field(rest[at]); };
  for (std::size_t at = 1; at < rest.size(); ++at) {
    const bool quote_follows = at + 1 < rest.size() && rest[at + 1] == '"';
    const bool escaped = rest[at] == '\\' && quote_follows && !ends_at(at + 2) &&
                         (dialect_.is_spaced() || dialect_.delimiter == '\t');
    if (escaped || (rest[at] == '"' && quote_follows)) {
      ++at;
    } else if (rest[at] == '"') {
      ++at;
      while (!ends_at(at) && is_blank(rest[at])) ++at;
      if (!ends_at(at)) {
        // As in "Weird Al" Yankovic. Across lines, it is a stray quote that has met another.
        unquoted_.resize(start);
        return rest.find('\n') < at ? Quote::kOpen : Quote::kLiteral;
      }
      const std::string_view text = std::string_view(unquoted_).substr(start);
      const std::string_view core = trimmed(text);
      fields_.push_back(core.size() < text.size() && !is_word(core) ? core : text);
      rest.remove_prefix(at);
      return Quote::kClosed;
    }
    unquoted_ += rest[at];
  }
  return Quote::kOpen;
}

/// For a field that holds a #. True if it is a number and then a comment, as in "16# the first".
bool FieldSplitter::take_up_to_comment(std::string_view field) {
  const std::size_t hash = field.find('#');
  const std::string_view number = trimmed(field.substr(0, hash));
  const bool is_apart = number.size() < hash;
  const bool has_mark =
      hash + 1 == field.size() || is_blank(field[hash + 1]) || field[hash + 1] == '#';
  const bool may_be_label = fields_.empty() || (fields_.size() == 1 && is_word(fields_[0]));
  const bool is_cut =
      has_mark && ((is_apart && !may_be_label) || dialect_.is_spaced()) && parse_number(number);
  if (is_apart && !is_cut && parse_number(number)) doubtful_ = field;
  take_bare(is_cut ? number : field);
  return is_cut;
}

bool FieldSplitter::split_spaced(std::string_view rest) {
  while (true) {
    while (!rest.empty() && is_blank(rest.front())) rest.remove_prefix(1);
    if (rest.empty()) return true;
    if (!is_digit(rest.front())) {
      if (rest.starts_with("% ")) return true;
      if (rest.front() == '#') {
        const bool hash_labels = dialect_.hash_labels || dialect_.is_ragged || fields_.empty();
        if (Dialect{' ', hash_labels}.is_comment(rest)) return true;
      }
      if (is_dictionary_field(rest, fields_.size())) {
        fields_.push_back(trimmed(rest));
        return true;
      }
      const Quote quote = rest.front() == '"' ? take_quoted(rest) : Quote::kLiteral;
      if (quote == Quote::kOpen) return false;
      if (quote == Quote::kClosed) continue;
    }
    std::size_t size = 0;
    bool has_hash = false;
    for (; size < rest.size() && !is_blank(rest[size]); ++size) has_hash |= rest[size] == '#';
    if (!has_hash) take_bare(rest.substr(0, size));
    if (has_hash && take_up_to_comment(rest.substr(0, size))) return true;
    rest.remove_prefix(size);
  }
}

bool FieldSplitter::split_delimited(std::string_view rest) {
  for (;; rest.remove_prefix(1)) {
    while (!rest.empty() && !ends_field(rest.front()) && is_blank(rest.front())) {
      rest.remove_prefix(1);
    }
    if (is_dictionary_field(rest, fields_.size())) {
      fields_.push_back(trimmed(rest));
      return true;
    }
    const Quote quote = rest.starts_with('"') ? take_quoted(rest) : Quote::kLiteral;
    if (quote == Quote::kOpen) return false;
    if (quote == Quote::kLiteral) {
      std::size_t size = 0;
      bool has_hash = false;
      for (; size < rest.size() && rest[size] != dialect_.delimiter; ++size) {
        has_hash |= rest[size] == '#';
      }
      const std::string_view field = trimmed_cell(rest.substr(0, size));
      if (!has_hash) take_bare(field);
      if (has_hash && take_up_to_comment(field)) return true;
      rest.remove_prefix(size);
    }
    if (rest.empty()) return true;
  }
}

}  // namespace mgmoments::io
