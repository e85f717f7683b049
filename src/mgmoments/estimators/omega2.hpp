#pragma once

#include "mgmoments/estimators/estimate.hpp"

namespace mgmoments::estimators {

/// omega1 corrected, to second order, for the degrees being exact, with a law for each entry. It is
/// exact where at most four nodes have edges that are not forced.
///
/// Its indicators estimate its own relative errors, as the mean over node pairs and the largest:
/// "omega_mean_error" and "omega_max_error", and for chi and sigma together "chi_sigma_mean_error"
/// and "chi_sigma_max_error". A note says so where they call for sampling.
Estimate omega2(const GraphSpace& space, const Monitor& monitor = {});

}  // namespace mgmoments::estimators
