#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/core/large_vector.hpp"
#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/samplers/probes.hpp"

namespace mgmoments::samplers {

/// An Edge in less room, with source < target, that knows whether it is the sum of an odd number of
/// cycles. See cycles.hpp.
struct Link {
  NodeId source;
  NodeId target;
  std::uint32_t packed;  ///< twice the weight, and 1 if odd

  static constexpr Link of(NodeId source, NodeId target, std::uint32_t weight, bool is_odd = true) {
    return {source, target, 2 * weight + (is_odd ? 1 : 0)};
  }
  std::uint32_t weight() const { return packed / 2; }
  bool is_odd() const { return packed % 2 == 1; }
};

/// Takes those of `links`, which are sorted by target, whose target is before `end`.
std::span<const Link> take_before(NodeId end, std::span<const Link>& links);

/// Where some distinct links lie, sorted by target.
struct LinkRange {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// One chain's graph. The nodes from `origin` up are the core's members, and have a triangle of
/// weights. The rest are the fringe, and the distinct edges that touch it are listed.
struct SparseGraph {
  /// Empty, with room for `most_links`.
  SparseGraph(NodeId nodes, NodeId first_member, std::size_t most_links);

  std::span<Link> links(LinkRange range) {
    return std::span(room).subspan(range.first, range.count);
  }
  std::span<const Link> links(LinkRange range) const {
    return std::span(room).subspan(range.first, range.count);
  }

  /// Between two members, given as nodes; 0 between one and itself.
  std::uint32_t& core_weight(NodeId k, NodeId l) {
    return core[triangle_index(k - origin, l - origin)];
  }

  /// Replaces `edges` with the distinct edges, sorted by `target`, their later node.
  void list_edges(std::vector<Edge>& edges) const;

  /// As Probes::add() would for those.
  void probe(Probes& probes, std::size_t chain) const;

  NodeId node_count;
  NodeId origin;
  LinkRange inner;         ///< within the fringe, from the start of the room
  LinkRange outer;         ///< from the fringe to the core
  LargeVector<Link> room;  ///< with a place to spare
  LargeVector<std::uint32_t> core;
};

}  // namespace mgmoments::samplers
