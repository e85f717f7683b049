// Measuring graphs that are given as their distinct edges. Absent pairs are never visited.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/samplers/tally.hpp"

namespace mgmoments::samplers {

/// The colours of add_step_terms().
inline constexpr std::size_t kEdgeColours = 8;

/// Puts each edge's later node in `target`, and sorts by that, as the functions below need.
void sort_by_target(std::vector<Edge>& edges, NodeId node_count);

/// Adds one chain's terms without controls.
void add_plain_terms(std::span<const Edge> edges, std::size_t chain, Tally& tally);

/// Adds the terms of a multigraph for each chain of the tally, with their controls. The chains
/// must be even in number.
void add_step_terms(std::span<const std::vector<Edge>> graphs, Tally& tally);

}  // namespace mgmoments::samplers
