#include "mgmoments/samplers/simple/nested_graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace mgmoments::samplers {

std::vector<Edge> nested_graph(const GraphSpace& space, bool largest_first) {
  std::vector<NodeId> nodes(space.node_count());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::ranges::sort(nodes, {}, [&](NodeId node) { return std::pair(space.degrees()[node], node); });
  std::vector<Degree> left(nodes.size());
  std::ranges::transform(nodes, left.begin(), [&](NodeId node) { return space.degrees()[node]; });

  std::vector<Edge> edges;
  edges.reserve(static_cast<std::size_t>(space.edge_count()));
  auto first = left.begin();
  auto last = left.end();
  while (first != last) {
    const auto own = largest_first ? --last : first++;
    if (*own == 0) continue;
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
  return edges;
}

}  // namespace mgmoments::samplers
