#pragma once

#include <cstddef>
#include <span>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/samplers/tally.hpp"

namespace mgmoments::samplers {

/// Adds one chain's simple graph, given as its edges in any order, with the control of each pair:
/// the swaps that would add its edge, less those that would take it away. Absent pairs are never
/// visited.
void add_simple_terms(std::span<const Edge> edges, std::size_t chain, Tally& tally);

}  // namespace mgmoments::samplers
