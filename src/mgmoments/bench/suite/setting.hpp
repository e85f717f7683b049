#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/bench/results.hpp"
#include "mgmoments/core/error.hpp"

namespace mgmoments::bench {

using Keys = std::vector<std::string>;

/// A view of one key of a TOML file with its value, which may be a table of further keys. Whatever
/// is asked of it that it is not throws InputError, naming the file, the line and the key.
class Setting {
 public:
  /// The whole file, as a table.
  static Setting read(const std::filesystem::path& file);

  /// The same from an object, whose errors name no line. A null is no key.
  static Setting from_json(const nlohmann::ordered_json& json);

  const std::string& key() const { return key_; }
  Setting renamed(std::string key) const;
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

  Scalar scalar() const;
  std::string text() const;
  bool flag() const;
  double number() const;
  double positive_number() const;
  std::uint64_t whole(std::uint64_t least, std::uint64_t most = INT64_MAX) const;

  bool is_text() const { return node_->is_string(); }
  bool is_list() const { return node_->is_array(); }
  /// The elements of a list; anything else is a list of itself.
  std::vector<Setting> elements() const;

  bool is_table() const { return node_->is_table(); }
  /// The keys of a table in the file's order, then those that were put.
  std::vector<Setting> members() const;
  /// Refuses any other key.
  void allow(const Keys& keys) const;
  std::optional<Setting> find(std::string_view key) const;
  Setting at(std::string_view key) const;
  /// Adds a key to this view of a table, in place of any of that name.
  void put(const Setting& member);
  /// Likewise, for text that stands on no line of the file.
  void put(std::string key, std::string text);

 private:
  Setting(std::shared_ptr<const toml::node> node, std::string key);

  Setting child(const toml::node& node, std::string_view key) const;
  InputError not_a(std::string_view wanted) const;

  std::shared_ptr<const toml::node> node_;  ///< keeps the whole file's tree alive
  std::string key_;
  toml::source_region place_;
  std::vector<Setting> overrides_;  ///< kept apart, since a copy of a node forgets its line
};

/// One combination of a sweep: the table with each list replaced by one of its elements.
struct SweepPoint {
  Setting table;
  std::vector<Setting> chosen;
};

/// Every combination of the lists among `keys`. The last key varies fastest.
std::vector<SweepPoint> sweep(const Setting& table, const Keys& keys);

}  // namespace mgmoments::bench
