#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/sparse/sparse_graph.hpp"

namespace mgmoments::samplers {

struct Ends {
  NodeId first;
  NodeId second;
};

/// The edges that touch the fringe, taken apart so that they can move with no weight to look up.
///
/// Joining ends at random makes a graph with W parallel edges W! times too rare. So each pair's
/// edges are given one of their W! permutations, at random, and cut into its cycles. The cycles of
/// any one length are then joined as if at random, given how many each node has, and may be so
/// anew.
struct Cycles {
  static constexpr std::uint32_t kLongestMoved = 8;

  void clear();

  /// Adds the cycles of links that are sorted by target. The core begins at node `origin`.
  void split(std::span<const Link> links, NodeId origin, RandomStream& random);

  /// Joins the cycles of each length anew, making no loop and no edge within the core.
  void shuffle(NodeId origin, RandomStream& random);

  /// Replaces the graph's links with the sum of the cycles.
  void gather(SparseGraph& graph) const;

  LargeVector<Ends> inner;  ///< single edges within the fringe
  LargeVector<Ends> outer;  ///< single edges from the fringe, first, to the core
  /// By length. Single edges are here only once shuffled.
  std::array<LargeVector<Ends>, kLongestMoved + 1> pools;
  LargeVector<Link> held;  ///< longer cycles, which stay where they are
};

}  // namespace mgmoments::samplers
