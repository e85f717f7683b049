#include "mgmoments/samplers/simple/nested_graph.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "mgmoments/samplers/partition.hpp"

namespace mgmoments::samplers {
namespace {

/// Nodes by ascending degree left, from `first` to just below `last`.
struct Leftovers {
  explicit Leftovers(const std::vector<Degree>& degrees)
      : nodes(ascending_order(degrees)), left(nodes.size()), last(nodes.size()) {
    std::ranges::transform(nodes, left.begin(), [&](NodeId node) { return degrees[node]; });
  }

  /// Takes one from each of those that have most, and calls join(node). False if too few have any.
  template <typename Join>
  bool take(Degree count, const Join& join) {
    if (count == 0) return true;
    Degree* const end = left.data() + last;
    if (count > static_cast<Degree>(last - first) || end[-count] == 0) return false;
    const auto take_from = [&](Degree* from, const Degree* to) {
      for (; from != to; ++from) {
        --*from;
        join(nodes[from - left.data()]);
      }
    };
    // Of the nodes that tie for the last places, the first are taken, which keeps `left` sorted.
    const auto [tie, above] = std::equal_range(left.data() + first, end, end[-count]);
    take_from(tie, tie + (above - (end - count)));
    take_from(above, end);
    return true;
  }

  std::vector<NodeId> nodes;
  std::vector<Degree> left;
  std::size_t first = 0;
  std::size_t last;
};

/// False if the degrees have no such graph.
bool join_undirected(const std::vector<Degree>& degrees, bool largest_first,
                     std::vector<Edge>& edges) {
  Leftovers others(degrees);
  while (others.first != others.last) {
    const std::size_t own = largest_first ? --others.last : others.first++;
    const auto join = [&](NodeId other) { edges.push_back({others.nodes[own], other, 1}); };
    if (!others.take(others.left[own], join)) return false;
  }
  return true;
}

std::vector<NodeId> turns_of(const std::vector<Degree>& rows, bool largest_first) {
  std::vector<NodeId> order = ascending_order(rows);
  if (largest_first) std::ranges::reverse(order);
  return order;
}

void join_table(const GraphSpace& space, bool largest_first, std::vector<Edge>& edges) {
  const std::vector<Degree> rows = space.row_degrees();
  const auto first_column = static_cast<NodeId>(space.first_column());
  Leftovers columns(space.column_degrees());
  for (const NodeId row : turns_of(rows, largest_first)) {
    columns.take(rows[row],
                 [&](NodeId column) { edges.push_back({row, first_column + column, 1}); });
  }
}

/// Of the targets that tie, those must be taken that have most left to send.
void join_directed(const GraphSpace& space, bool largest_first, std::vector<Edge>& edges) {
  std::vector<Degree> out = space.row_degrees();
  std::vector<Degree> in = space.column_degrees();
  // A node is listed again whenever it changes, and its outdated entries are passed over.
  const auto entry_of = [&](NodeId node) { return std::pair(in[node] << 32 | out[node], node); };
  std::priority_queue<std::pair<Degree, NodeId>> queue;
  for (NodeId node = 0; node < in.size(); ++node) queue.push(entry_of(node));

  std::vector<NodeId> changed;
  for (const NodeId source : turns_of(out, largest_first)) {
    if (out[source] == 0) continue;
    changed.assign(1, source);
    for (; out[source] > 0; queue.pop()) {
      const NodeId target = queue.top().second;
      if (queue.top() != entry_of(target) || target == source) continue;
      --out[source];
      --in[target];
      changed.push_back(target);
      edges.push_back({source, target, 1});
    }
    for (const NodeId node : changed) {
      if (in[node] > 0) queue.push(entry_of(node));
    }
  }
}

}  // namespace

std::vector<Edge> nested_graph(const GraphSpace& space, bool largest_first) {
  std::vector<Edge> edges;
  edges.reserve(static_cast<std::size_t>(space.edge_count()));
  if (!space.model().is_undirected()) {
    (space.model().is_table() ? join_table : join_directed)(space, largest_first, edges);
    return edges;
  }
  // If a graph has k loops, then one has them at the k largest nodes.
  const std::vector<NodeId> order = ascending_order(space.degrees());
  const auto succeeds_with = [&](std::size_t loops) {
    std::vector<Degree> degrees = space.degrees();
    edges.clear();
    for (const NodeId node : std::span(order).last(loops)) {
      edges.push_back({node, node, 1});
      degrees[node] -= 2;
    }
    return join_undirected(degrees, largest_first, edges);
  };
  if (space.model().has_loops() && !largest_first) {
    const auto most = static_cast<std::size_t>(
        std::ranges::count_if(space.degrees(), [](Degree degree) { return degree > 1; }));
    for (std::size_t fewer = 0; fewer < most; fewer = 2 * fewer + 1) {
      if (succeeds_with(most - fewer)) return edges;
    }
  }
  for (std::size_t loops = 0; !succeeds_with(loops);) ++loops;
  return edges;
}

}  // namespace mgmoments::samplers
