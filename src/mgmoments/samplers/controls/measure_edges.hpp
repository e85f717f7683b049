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

/// Turns a block's edges into what the functions below need. Each has the node of its cell's row
/// for a target, which in an undirected graph is the later one, and they are sorted by that. Loops
/// come last, with the number of nodes for a target.
void sort_by_row(std::vector<Edge>& edges, const Problem& problem);

/// Adds one chain's terms without controls.
void add_plain_terms(std::span<const Edge> edges, std::size_t chain, Tally& tally);

/// Adds the terms of a multigraph, uniform or stub-matched, for each chain of the tally, with their
/// controls. The chains must be even in number.
void add_step_terms(std::span<const std::vector<Edge>> graphs, Tally& tally);

}  // namespace mgmoments::samplers
