#pragma once

#include <optional>

#include "mgmoments/estimators/counting/work.hpp"
#include "mgmoments/estimators/part_estimate.hpp"

namespace mgmoments::estimators {

/// Counts by how many neighbours one node takes from each class, memoised on the degrees that are
/// left, as Miller and Harrison do for matrices (Annals of Statistics 41(3), 2013). Gives nothing
/// if that takes more than the work left.
std::optional<PartEstimate> count_simple_graphs(const FreePart& part, Work& work);

}  // namespace mgmoments::estimators
