#pragma once

#include "mgmoments/estimators/part_estimate.hpp"

namespace mgmoments::estimators {

/// omega1 corrected, to second order, for the degrees being exact, with a law for each entry. A
/// free part of four nodes is counted, and stub matching takes its closed form where it has one.
///
/// Its indicators estimate its own relative errors, as the mean over node pairs and the largest:
/// "omega_mean_error" and "omega_max_error", and for chi and sigma together "chi_sigma_mean_error"
/// and "chi_sigma_max_error". A note says so where they are large.
Estimate omega2(const GraphSpace& space, const Monitor& monitor = {});

struct ImprovedPart {
  PartEstimate estimate;
  bool refined = false;
  double nanoseconds = 0;  ///< spent on sampling its hubs, judged by the moves made
};

/// omega2 on one part, refined where it may miss the promise and that can be
/// done. It has bounds unless omega2 keeps the promise and `always_bounded` is false.
ImprovedPart improved_omega2(const FreePart& part, bool always_bounded, const Monitor& monitor);

}  // namespace mgmoments::estimators
