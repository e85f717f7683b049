#include "mgmoments/samplers/sparse/sparse_graph.hpp"

#include <algorithm>

#include "mgmoments/core/pair_table.hpp"

namespace mgmoments::samplers {

SparseGraph::SparseGraph(NodeId nodes, NodeId first_member, std::size_t most_links)
    : node_count(nodes),
      origin(first_member),
      room(most_links),
      core(triangle_size(nodes - first_member)) {}

void SparseGraph::list_edges(std::vector<Edge>& edges) const {
  // `edges` keeps its length from one graph to the next, or nearly, so little is filled twice.
  std::span<const Link> left = links();
  std::size_t count = 0;
  for (NodeId member = origin; member <= node_count; ++member) {
    const auto end = std::ranges::upper_bound(left, member, {}, &Link::target);
    const std::span<const Link> own(left.begin(), end);
    left = {end, left.end()};
    const NodeId row = member < node_count ? member - origin : 0;
    if (edges.size() < count + own.size() + row) edges.resize(count + own.size() + row);
    Edge* next = edges.data() + count;
    for (const Link link : own) *next++ = {link.source, link.target, link.weight};
    // Every pair is written and only the present ones kept: a branch would be a coin toss.
    NodeId other = origin;
    for (const std::uint32_t weight : std::span(core).subspan(triangle_size(row), row)) {
      *next = {other++, member, weight};
      next += weight > 0 ? 1 : 0;
    }
    count = static_cast<std::size_t>(next - edges.data());
  }
  edges.resize(count);
}

}  // namespace mgmoments::samplers
