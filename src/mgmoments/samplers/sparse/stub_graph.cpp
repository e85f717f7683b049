#include "mgmoments/samplers/sparse/stub_graph.hpp"

#include <algorithm>

namespace mgmoments::samplers {
namespace {

void append_core_row(const StubGraph& graph, NodeId member, NodeId first_member,
                     std::vector<Edge>& edges) {
  const NodeId origin = graph.layout.first_core_node();
  const std::uint32_t* weights = &graph.core[triangle_size(member)];
  std::size_t count = edges.size();
  edges.resize(count + member - first_member);
  for (NodeId other = first_member; other < member; ++other) {
    edges[count] = {origin + other, origin + member, weights[other]};
    count += weights[other] > 0 ? 1 : 0;
  }
  edges.resize(count);
}

}  // namespace

StubGraph::StubGraph(const StubLayout& stub_layout, const std::vector<Edge>& edges)
    : layout(stub_layout),
      mate(layout.stub_count() + kPadding),
      in_use(layout.core_size()),
      core(triangle_size(layout.core_size())) {
  const NodeId origin = layout.first_core_node();
  std::vector<Stub> next_free;
  for (Stub stub = 0; stub < layout.fringe_stubs(); stub += layout.row_of(stub).size) {
    next_free.push_back(stub);
  }
  for (const Edge& edge : edges) {
    const auto [low, high] = std::minmax(edge.source, edge.target);
    if (low >= origin) {
      core[triangle_index(low - origin, high - origin)] += static_cast<std::uint32_t>(edge.weight);
      continue;
    }
    for (Degree copy = 0; copy < edge.weight; ++copy) {
      if (high >= origin) {
        join_to_core(next_free[low]++, high - origin);
      } else {
        join(next_free[low]++, next_free[high]++);
      }
    }
  }
}

void StubGraph::list_edges(std::vector<Edge>& edges) const {
  edges.clear();
  // Where each node was last listed as a source: a parallel edge finds its twin there.
  thread_local LargeVector<std::uint32_t> scratch_places;
  thread_local std::vector<Stub> scratch_earlier;
  LargeVector<std::uint32_t>& listed_at = scratch_places;
  std::vector<Stub>& earlier = scratch_earlier;
  listed_at.assign(layout.first_core_node(), 0);

  const auto append_row = [&](const StubRow& row, std::uint32_t joined) {
    if (earlier.size() < joined) earlier.resize(joined);
    std::size_t count = 0;
    for (Stub stub = row.first; stub < row.first + joined; ++stub) {
      earlier[count] = mate[stub];
      count += mate[stub] < row.first ? 1 : 0;
    }
    const std::size_t row_start = edges.size();
    for (std::size_t index = 0; index < count; ++index) {
      const NodeId source = layout.row_of(earlier[index]).node;
      if (listed_at[source] > row_start) {
        ++edges[listed_at[source] - 1].weight;
      } else {
        edges.push_back({source, row.node, 1});
        listed_at[source] = static_cast<std::uint32_t>(edges.size());
      }
    }
  };
  for (Stub stub = 0; stub < layout.fringe_stubs();) {
    const StubRow row = layout.row_of(stub);
    append_row(row, row.size);
    stub += row.size;
  }
  for (NodeId member = 0; member < layout.core_size(); ++member) {
    append_row(layout.core_row(member), in_use[member]);
    append_core_row(*this, member, 0, edges);
  }
}

void StubGraph::list_core_edges(NodeId first_member, std::vector<Edge>& edges) const {
  edges.clear();
  for (NodeId member = first_member; member < layout.core_size(); ++member) {
    append_core_row(*this, member, first_member, edges);
  }
}

}  // namespace mgmoments::samplers
