#pragma once

#include <cstddef>
#include <memory>

#include "mgmoments/core/degrees.hpp"

namespace mgmoments {

/// Which cells are joined in every simple graph with some degrees, and which in none.
class ForcedEntries {
 public:
  virtual ~ForcedEntries() = default;

  virtual bool is_always_joined(std::size_t a, std::size_t b) const = 0;
  virtual bool is_never_joined(std::size_t a, std::size_t b) const = 0;
};

/// Each throws InputError, naming the condition that fails, if there is no simple graph. The
/// degrees must have an even sum, or two sides of equal sums.
std::unique_ptr<ForcedEntries> undirected_forced_entries(const DegreeSequence& degrees);
std::unique_ptr<ForcedEntries> two_sided_forced_entries(const DegreeSequence& degrees);

}  // namespace mgmoments
