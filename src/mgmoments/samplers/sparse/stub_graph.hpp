#pragma once

#include <cstdint>
#include <vector>

#include "mgmoments/core/large_vector.hpp"
#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/samplers/sparse/stub_layout.hpp"

namespace mgmoments::samplers {

/// One chain's graph: a triangle of weights within the core, and every other edge as two stubs that
/// point at each other. Core nodes are `member`s, counted from StubLayout::first_core_node().
struct StubGraph {
  /// Vector code may read this far past a row.
  static constexpr std::size_t kPadding = 16;

  StubGraph(const StubLayout& stub_layout, const std::vector<Edge>& edges);

  void join(Stub a, Stub b) {
    mate[a] = b;
    mate[b] = a;
  }

  void join_to_core(Stub fringe_stub, NodeId member) {
    join(fringe_stub, layout.core_row(member).first + in_use[member]++);
  }

  /// Frees the core's end of an edge. The fringe's end must then be joined to something else.
  void part_from_core(Stub fringe_stub, NodeId member) {
    const Stub last = layout.core_row(member).first + --in_use[member];
    join(mate[fringe_stub], mate[last]);
  }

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
