#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/samplers/tally.hpp"

namespace mgmoments::samplers {

/// Adds each chain's simple graph, given as its edges in any order, with the control of each pair:
/// the swaps that would add its edge, less those that would take it away. Absent pairs are never
/// visited.
void add_simple_terms(const std::function<std::vector<Edge>(std::size_t chain)>& edges_of,
                      Tally& tally);

}  // namespace mgmoments::samplers
