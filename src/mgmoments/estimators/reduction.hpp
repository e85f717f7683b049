#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "mgmoments/estimators/class_pairs.hpp"
#include "mgmoments/estimators/estimate.hpp"

namespace mgmoments::estimators {

/// Degrees less what every graph shares, with the way back. Both forms have the same graphs, one
/// for one. The edges that miss two nodes number m - d_i - d_j + W_ij, so every graph joins them by
/// d_i + d_j - m edges or more: without those, (70000, 70000, 2, 2) is (2, 2, 2, 2).
class Reduction {
 public:
  enum class Remove { kIsolatedNodes, kForcedEdgesToo };

  /// Throws TooLarge past kMaxClasses.
  Reduction(const GraphSpace& space, Remove remove);

  /// What is left, all of positive degree. Without forced edges, a single graph leaves nothing.
  Classes classes() const { return reduced_; }

  /// From the classes that are left to the input's.
  Moments restore(Moments reduced) const;
  EntryTails restore(EntryTails reduced) const;

 private:
  Degree forced_weight(std::size_t a, std::size_t b) const;

  std::vector<DegreeClass> original_;
  std::optional<Degree> edges_;  // if forced edges are removed
  std::vector<DegreeClass> reduced_;
  std::vector<std::optional<std::size_t>> reduced_class_;  // none for a class left isolated
};

}  // namespace mgmoments::estimators
