#include "mgmoments/io/networks/tables/dictionary.hpp"

#include <algorithm>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

std::string_view bare_python_value(std::string_view text) {
  if (text.starts_with("np.") && text.ends_with(')')) {
    text.remove_prefix(text.find('(') + 1);
    text.remove_suffix(1);
  }
  if (text.starts_with("u'")) text.remove_prefix(1);
  if (text.size() >= 2 && text.front() == text.back() && (text[0] == '\'' || text[0] == '"')) {
    return text.substr(1, text.size() - 2);
  }
  return text;
}

}  // namespace

DictionaryReader::DictionaryReader(std::string_view text) {
  if (!text.starts_with('{') || !text.ends_with('}')) {
    throw InputError("{} is not a dictionary such as {{'weight': 3}}", shown(text));
  }
  rest_ = text.substr(1, text.size() - 2);
}

std::string_view DictionaryReader::take_until(char end) {
  std::size_t at = 0;
  char quote = 0;
  for (std::ptrdiff_t depth = 0; at < rest_.size(); ++at) {
    const char c = rest_[at];
    if (quote != 0) {
      if (c == '\\') ++at;
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if (c == ')' || c == ']' || c == '}') {
      --depth;
    } else if (c == end && depth == 0) {
      break;
    }
  }
  const std::string_view taken = trimmed(rest_.substr(0, at));
  if (quote != 0 || taken.empty()) throw InputError("the dictionary is malformed");
  rest_.remove_prefix(std::min(at + 1, rest_.size()));
  return bare_python_value(taken);
}

bool DictionaryReader::next() {
  if (trimmed(rest_).empty()) return false;
  key_ = take_until(':');
  value_ = take_until(',');
  return true;
}

std::optional<std::string_view> dictionary_value(std::string_view text, std::string_view key) {
  for (DictionaryReader entries(text); entries.next();) {
    if (entries.key() == key) return entries.value();
  }
  return std::nullopt;
}

}  // namespace mgmoments::io
