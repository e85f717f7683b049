#pragma once

#include <cstddef>

#include "mgmoments/core/moments.hpp"
#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// The share of an entry's variance that its control should remove: near 1 on light entries, and
/// near 0 on heavy ones, where the counts of swaps vary more than their difference.
double control_share(const Problem& problem, std::size_t a, std::size_t b);

/// The corner, among the classes from `least_class` up, that leaves the worst entry the least
/// variance for a quarter of the cost of a draw, which is given in lines turned.
HeavyCorner choose_heavy_corner(const Problem& problem, std::size_t least_class, double draw_cost);

/// The coefficients that the fitted model suggests. Both are 0 where the controls are not used.
struct ControlModel {
  ControlModel(const Problem& problem, const HeavyCorner& corner);

  /// The weight's control is added with this coefficient, divided by Y.
  ClassMatrix gain;
  /// How the corrected weight answers to a relative error in either node's count of neighbours.
  ClassMatrix response;
};

}  // namespace mgmoments::samplers
