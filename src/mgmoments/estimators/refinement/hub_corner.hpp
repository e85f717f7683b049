#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "mgmoments/estimators/refinement/exact_rows.hpp"

namespace mgmoments::estimators {

/// The entries among the largest nodes of a multigraph, sampled given a Gaussian law for what
/// each of them leaves to the other nodes.
struct HubCorner {
  std::vector<std::array<std::size_t, 2>> cells;  ///< those sampled
  Moments moments;
  Moments standard_errors;
  double nanoseconds = 0;  ///< that it took, judged by its moves and not by the clock
};

/// Works until the standard errors are within `noise_allowed`, which is relative, or for a fixed
/// number of moves. Nothing if no entry among the hubs asks for less than kMostRelativeError, or
/// too few other nodes are left to be Gaussian.
std::optional<HubCorner> sample_hub_corner(const FreePart& part, const ExactRows& rows,
                                           const Moments& noise_allowed, const Monitor& monitor);

}  // namespace mgmoments::estimators
