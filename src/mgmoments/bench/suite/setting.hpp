#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mgmoments/core/error.hpp"

namespace mgmoments::bench {

using Scalar = std::variant<std::int64_t, double, bool, std::string>;
using Keys = std::vector<std::string>;

/// As a user would type it on the command line.
std::string scalar_text(const Scalar& scalar);

/// One key of a TOML file with its value, which may be a table of further keys. Whatever is asked
/// of it that it is not throws InputError, naming the file, the line and the key.
class Setting {
 public:
  /// The whole file, as a table.
  static Setting read(const std::filesystem::path& file);

  const std::string& key() const { return key_; }
  Setting renamed(const std::string& key) const;
  InputError error(std::string_view message) const;
  /// Runs `work`, and blames this setting for an InputError.
  template <typename Work>
  auto blame(std::string_view subject, const Work& work) const {
    try {
      return work();
    } catch (const InputError& cause) {
      throw error(std::string(subject) + (subject.empty() ? "" : ": ") + cause.what());
    }
  }

  const Scalar& scalar() const;
  std::string text() const;
  bool flag() const;
  double number() const;
  double positive_number() const;
  std::uint64_t whole(std::uint64_t least, std::uint64_t most = INT64_MAX) const;

  bool is_list() const { return kind_ == Kind::kList; }
  /// The elements of a list; anything else is a list of itself.
  std::vector<Setting> elements() const;

  bool is_table() const { return kind_ == Kind::kTable; }
  /// The keys of a table, in the file's order.
  const std::vector<Setting>& members() const;
  /// Refuses any other key.
  void allow(const Keys& keys) const;
  const Setting* find(std::string_view key) const;
  const Setting& at(std::string_view key) const;
  /// Adds a key to a table, in place of any of that name.
  void put(const Setting& member);
  /// Likewise, for text that stands on no line of the file.
  void put(std::string key, std::string text);

 private:
  friend struct TomlImport;
  enum class Kind { kScalar, kList, kTable };

  InputError not_a(std::string_view wanted) const;

  std::shared_ptr<const std::string> file_;
  std::uint32_t line_ = 0;
  std::string key_;
  Kind kind_ = Kind::kScalar;
  Scalar scalar_;
  std::vector<Setting> children_;
};

/// One combination of a sweep: the table with each list replaced by one of its elements.
struct SweepPoint {
  Setting table;
  std::vector<Setting> chosen;
};

/// Every combination of the lists among `keys`. The last key varies fastest.
std::vector<SweepPoint> sweep(const Setting& table, const Keys& keys);

}  // namespace mgmoments::bench
