#pragma once

#include <optional>

#include "mgmoments/estimators/counting/work.hpp"
#include "mgmoments/estimators/part_estimate.hpp"

namespace mgmoments::estimators {

/// Counts any model by how one node shares its edges among the classes, memoised on the degrees
/// that are left, as Miller and Harrison do for matrices (Annals of Statistics 41(3), 2013). Gives
/// nothing if that takes more than the work left.
std::optional<PartEstimate> count_by_nodes(const FreePart& part, Work& work);

}  // namespace mgmoments::estimators
