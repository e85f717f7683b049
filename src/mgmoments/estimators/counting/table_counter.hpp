#pragma once

#include <optional>

#include "mgmoments/estimators/counting/work.hpp"
#include "mgmoments/estimators/part_estimate.hpp"

namespace mgmoments::estimators {

/// Counts the bipartite multigraphs that have few nodes on one side, in a dense array over those
/// nodes' degrees. Gives nothing, and spends nothing, if that takes more than the work left.
std::optional<PartEstimate> count_tables(const FreePart& part, Work& work);

}  // namespace mgmoments::estimators
