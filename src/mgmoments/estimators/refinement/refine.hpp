#pragma once

#include <optional>

#include "mgmoments/estimators/correction/knot_ratios.hpp"

namespace mgmoments::estimators {

struct Refinement {
  KnotRatios ratios;
  double nanoseconds = 0;  ///< as in HubCorner
};

/// What omega2's series, with its ratios, misses: rows that a few entries dominate,
/// which are taken exactly, and the entries among a multigraph's few hubs, which are sampled.
/// Nothing if the rows do not settle.
std::optional<Refinement> refine(const Knots& knots, const ClassMatrix& series_ratios,
                                 const Monitor& monitor);

}  // namespace mgmoments::estimators
