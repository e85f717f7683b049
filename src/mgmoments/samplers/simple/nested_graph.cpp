#include "mgmoments/samplers/simple/nested_graph.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "mgmoments/samplers/partition.hpp"

namespace mgmoments::samplers {
namespace {

/// False if the degrees have no such graph.
bool join_undirected(const std::vector<Degree>& degrees, bool largest_first,
                     std::vector<Edge>& edges) {
  const std::vector<NodeId> nodes = ascending_order(degrees);
  std::vector<Degree> left(nodes.size());
  std::ranges::transform(nodes, left.begin(), [&](NodeId node) { return degrees[node]; });
  auto first = left.begin();
  auto last = left.end();
  while (first != last) {
    const auto own = largest_first ? --last : first++;
    if (*own == 0) continue;
    if (*own > last - first || *(last - *own) == 0) return false;
    const auto join = [&](auto from, auto to) {
      for (; from != to; ++from) {
        --*from;
        edges.push_back({nodes[own - left.begin()], nodes[from - left.begin()], 1});
      }
    };
    // Of the nodes that tie for the last places, the first are taken, which keeps `left` sorted.
    const auto least_taken = last - *own;
    const auto [tie, above] = std::equal_range(first, last, *least_taken);
    join(tie, tie + (above - least_taken));
    join(above, last);
  }
  return true;
}

/// Each row takes the columns with most left, and of those the ones whose own rows have most left.
void join_two_sided(const GraphSpace& space, bool largest_first, std::vector<Edge>& edges) {
  std::vector<Degree> rows = space.row_degrees();
  std::vector<Degree> columns = space.column_degrees();
  const bool has_gaps = !space.model().is_table();
  // A column is listed again whenever it changes, and its outdated entries are passed over.
  using Entry = std::pair<Degree, NodeId>;
  const auto entry_of = [&](NodeId column) {
    return Entry(columns[column] << 32 | (has_gaps ? rows[column] : 0), column);
  };
  std::priority_queue<Entry> queue;
  for (NodeId column = 0; column < columns.size(); ++column) queue.push(entry_of(column));

  std::vector<NodeId> order = ascending_order(rows);
  if (largest_first) std::ranges::reverse(order);
  std::vector<NodeId> changed;
  for (const NodeId row : order) {
    if (rows[row] == 0) continue;
    changed.assign(has_gaps ? 1 : 0, row);
    for (; rows[row] > 0; queue.pop()) {
      const NodeId column = queue.top().second;
      if (queue.top() != entry_of(column) || (has_gaps && column == row)) continue;
      --rows[row];
      --columns[column];
      changed.push_back(column);
      edges.push_back({row, static_cast<NodeId>(space.first_column() + column), 1});
    }
    for (const NodeId column : changed) {
      if (columns[column] > 0) queue.push(entry_of(column));
    }
  }
}

}  // namespace

std::vector<Edge> nested_graph(const GraphSpace& space, bool largest_first) {
  std::vector<Edge> edges;
  edges.reserve(static_cast<std::size_t>(space.edge_count()));
  if (!space.model().is_undirected()) {
    join_two_sided(space, largest_first, edges);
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
