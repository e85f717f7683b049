#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mgmoments/core/error.hpp"

namespace mgmoments {

/// Samplers or estimators by their `name` member, in the order they were added.
template <typename Entry>
class Registry {
 public:
  /// `kind` names the entries in messages.
  explicit Registry(std::string kind) : kind_(std::move(kind)) {}

  void add(Entry entry) {
    if (contains(entry.name)) throw InputError("the {} name '{}' is taken", kind_, entry.name);
    entries_.push_back(std::move(entry));
  }

  bool contains(std::string_view name) const {
    return std::ranges::find(entries_, name, &Entry::name) != entries_.end();
  }

  const Entry& at(std::string_view name) const {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    if (found == entries_.end()) {
      throw InputError("unknown {} '{}': choose from {}", kind_, name, fmt::join(names(), ", "));
    }
    return *found;
  }

  const std::vector<Entry>& entries() const { return entries_; }

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    names.reserve(entries_.size());
    for (const Entry& entry : entries_) names.push_back(entry.name);
    return names;
  }

 private:
  std::string kind_;
  std::vector<Entry> entries_;
};

}  // namespace mgmoments
