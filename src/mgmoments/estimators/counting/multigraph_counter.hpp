#pragma once

#include <optional>

#include "mgmoments/estimators/counting/work.hpp"
#include "mgmoments/estimators/part_estimate.hpp"

namespace mgmoments::estimators {

/// Counts by N(d) d_i = sum over j and k >= 1 of N(d - k e_i - k e_j), for a node i of the least
/// degree, memoised on sorted degrees. Gives nothing if that takes more than the work left.
std::optional<PartEstimate> count_multigraphs(const FreePart& part, Work& work);

}  // namespace mgmoments::estimators
