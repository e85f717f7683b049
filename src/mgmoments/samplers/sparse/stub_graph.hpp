#pragma once

#include <cstdint>
#include <vector>

#include "mgmoments/core/large_vector.hpp"
#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/sparse/stub_layout.hpp"

namespace mgmoments::samplers {

/// One chain's graph: a triangle of weights within the core, and every other edge as two stubs that
/// point at each other. Core nodes are `member`s, counted from StubLayout::first_core_node().
///
/// Joining stubs at random makes a graph with W parallel edges W! times too rare. So the state also
/// holds a permutation of each pair's parallel edges, of which there are W!, and is uniform. Edges
/// that their permutation moves are pinned. The others can be swapped freely, with no weight to
/// look up, so only the pins are stored.
struct StubGraph {
  /// Set in the `mate` of both stubs of a pinned edge.
  static constexpr Stub kPinned = Stub{1} << 31;

  StubGraph(const StubLayout& stub_layout, const std::vector<Edge>& edges);

  void join(Stub a, Stub b) {
    mate[a] = b;
    mate[b] = a;
  }

  void join_to_core(Stub fringe_stub, NodeId member) {
    join(fringe_stub, layout.core_row(member).first + in_use[member]++);
  }

  /// Frees the core's end of an edge that is not pinned. The other end must then be joined anew.
  void part_from_core(Stub fringe_stub, NodeId member) {
    const Stub hole = mate[fringe_stub];
    const Stub moved = mate[layout.core_row(member).first + --in_use[member]];
    mate[hole] = moved;
    mate[moved & ~kPinned] = hole | (moved & kPinned);
  }

  /// Forgets the permutations. Only repin() makes the pins valid again.
  void unpin();
  /// Draws every pair's permutation afresh.
  void repin(RandomStream& random);

  /// Replaces `edges` with the distinct edges, sorted by `target`, their later node.
  void list_edges(std::vector<Edge>& edges) const;
  /// Likewise, only those among the core's members from `first_member` up.
  void list_core_edges(NodeId first_member, std::vector<Edge>& edges) const;

  const StubLayout& layout;
  LargeVector<Stub> mate;
  LargeVector<std::uint32_t> in_use;  ///< how many stubs, from the first, each member has joined
  LargeVector<std::uint32_t> core;
};

}  // namespace mgmoments::samplers
