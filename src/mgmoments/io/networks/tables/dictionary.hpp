#pragma once

#include <optional>
#include <string_view>

namespace mgmoments::io {

/// The entries of a Python dictionary as networkx writes it: {'weight': 3, 'kind': 'a, b'}.
class DictionaryReader {
 public:
  /// Throws InputError on text that is no dictionary, as next() does.
  explicit DictionaryReader(std::string_view text);

  bool next();
  /// Both are without their quotes, and a value without NumPy's np.int64( ).
  std::string_view key() const { return key_; }
  std::string_view value() const { return value_; }

 private:
  std::string_view take_until(char end);

  std::string_view rest_;
  std::string_view key_;
  std::string_view value_;
};

std::optional<std::string_view> dictionary_value(std::string_view text, std::string_view key);

}  // namespace mgmoments::io
