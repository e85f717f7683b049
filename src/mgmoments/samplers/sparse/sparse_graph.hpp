#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/core/large_vector.hpp"
#include "mgmoments/core/multigraph.hpp"

namespace mgmoments::samplers {

/// An Edge in less room, with source < target.
struct Link {
  NodeId source;
  NodeId target;
  std::uint32_t weight;
};

/// One chain's graph. The nodes from `origin` up are the core's members, and have a triangle of
/// weights. The rest are the fringe, and the distinct edges that touch it are listed.
struct SparseGraph {
  /// Empty, with room for `most_links`.
  SparseGraph(NodeId nodes, NodeId first_member, std::size_t most_links);

  /// Sorted by target.
  std::span<const Link> links() const { return std::span(room).first(link_count); }

  /// Between two members, given as nodes; 0 between one and itself.
  std::uint32_t& core_weight(NodeId k, NodeId l) {
    return core[triangle_index(k - origin, l - origin)];
  }

  /// Replaces `edges` with the distinct edges, sorted by `target`, their later node.
  void list_edges(std::vector<Edge>& edges) const;

  NodeId node_count;
  NodeId origin;
  std::uint64_t link_count = 0;
  LargeVector<Link> room;
  LargeVector<std::uint32_t> core;
};

}  // namespace mgmoments::samplers
