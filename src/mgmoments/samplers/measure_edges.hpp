#pragma once

#include <cstddef>
#include <span>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/samplers/partition.hpp"
#include "mgmoments/samplers/tally.hpp"

namespace mgmoments::samplers {

/// Adds the plain sums of one chain's graph, given as its distinct edges.
void add_plain_sums(std::span<const Edge> edges, const Partition& parts, std::size_t chain,
                    Tally& tally);

/// Adds the plain sums and the controls, in time linear in the edges and the cells: absent pairs
/// are never visited. Fastest when the edges are sorted by `target`, their later node.
void add_controlled_sums(std::span<const Edge> edges, const Partition& parts, std::size_t chain,
                         Tally& tally);

}  // namespace mgmoments::samplers
