#include <algorithm>

#include "mgmoments/io/networks/tables/edge_columns.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// Takes a key or a value off the front, without its quotes or NumPy's np.int64( ).
std::string_view take_python_term(std::string_view& rest, char end) {
  std::size_t at = 0;
  char quote = 0;
  for (std::ptrdiff_t depth = 0; at < rest.size() && (rest[at] != end || quote != 0 || depth > 0);
       ++at) {
    const char c = rest[at];
    if (quote != 0) {
      if (c == '\\') ++at;
      if (c == quote) quote = 0;
    } else {
      if (c == '\'' || c == '"') quote = c;
      depth += std::ranges::count("([{", c) - std::ranges::count(")]}", c);
    }
  }
  std::string_view text = trimmed(rest.substr(0, at));
  if (quote != 0 || text.empty()) throw InputError("the dictionary is malformed");
  rest.remove_prefix(std::min(at + 1, rest.size()));
  if (text.starts_with("np.") && text.ends_with(')'))
    text = text.substr(0, text.size() - 1).substr(text.find('(') + 1);
  if (text.starts_with("u'")) text.remove_prefix(1);
  const bool is_quoted = text.size() >= 2 && (text[0] == '\'' || text[0] == '"');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

void for_each_in_dictionary(std::string_view text,
                            const std::function<void(std::string_view, std::string_view)>& visit) {
  if (!text.starts_with('{') || !text.ends_with('}')) {
    throw InputError("{} is not a dictionary such as {{'weight': 3}}", shown(text));
  }
  for (text = text.substr(1, text.size() - 2); !trimmed(text).empty();) {
    const std::string_view key = take_python_term(text, ':');
    visit(key, take_python_term(text, ','));
  }
}

}  // namespace mgmoments::io
