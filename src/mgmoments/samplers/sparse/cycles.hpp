// The edges that touch the fringe, taken apart so that they can move with no weight to look up.
//
// Joining ends at random makes a graph with W parallel edges W! times too rare. So each pair's
// edges are given one of their W! permutations, at random, and cut into its cycles. The cycles of
// any one length are then joined as if at random, given how many each node has, and may be so anew.
//
// A cycle that came apart and together again in the same way would keep its nodes as they were. So
// a pair's new permutation nearly always has the other parity than its old one.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/sparse/sparse_graph.hpp"

namespace mgmoments::samplers {

struct Ends {
  NodeId first;
  NodeId second;
};

/// Longer cycles are held where they are.
inline constexpr std::uint32_t kLongestFringeCycle = 8;

template <typename Value>
using ByLength = std::array<Value, kLongestFringeCycle + 1>;

/// Those within the fringe.
struct alignas(64) InnerCycles {
  void clear();
  void split(std::span<const Link> links, RandomStream& random);
  /// Puts those of each length in a random order, each facing a random way.
  void shuffle(RandomStream& random);
  /// Joins those of each length anew, once they are in a random order.
  void rejoin(RandomStream& random);
  std::size_t size() const;
  /// Writes the links that they sum to, and returns how many those are.
  std::size_t gather(NodeId origin, Link* links) const;

  ByLength<LargeVector<Ends>> moved;
  LargeVector<Link> held;
};

/// Those from the fringe to the core. Only their ends in the fringe are listed, and the members
/// take these in turn. So a move in the core changes a count, and no list.
struct alignas(64) OuterCycles {
  void clear(const SparseGraph& graph);
  /// `links` are sorted by target, and follow any that were split before.
  void split(std::span<const Link> links, RandomStream& random);
  /// Which joins them anew.
  void shuffle(RandomStream& random);
  /// Likewise, but may write one link more.
  std::size_t gather(Link* links) const;

  NodeId origin = 0;
  ByLength<LargeVector<NodeId>> moved;
  ByLength<std::vector<std::uint32_t>> of_members;
  LargeVector<Link> held;  ///< sorted by target
};

/// Lets inner and outer cycles of each length trade ends in the fringe, once both are shuffled.
void trade_ends(InnerCycles& inner, OuterCycles& outer, RandomStream& random);

}  // namespace mgmoments::samplers
