#pragma once

#include "mgmoments/estimators/part_estimate.hpp"

namespace mgmoments::runs {

struct Sampled {
  double nanoseconds = 0;  ///< by the sampler's own cost, and never by the clock
  bool was_used = false;
};

/// Runs chains on a part until its estimate, which has bounds, keeps the promise, or for about so
/// many nanoseconds. Each moment of each entry takes the sampled value if its bound is the smaller.
/// Chains that cannot warm up in that time change nothing. A simple graph's rare entries have a
/// chain of their own.
Sampled narrow_by_sampling(const estimators::FreePart& part, estimators::PartEstimate& estimate,
                           double nanoseconds, const Monitor& monitor);

}  // namespace mgmoments::runs
