#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/multigraph.hpp"

namespace mgmoments::test {

/// Lists every graph of a space, of any model, as its sorted edges.
inline std::vector<std::vector<Edge>> all_graphs(const GraphSpace& space) {
  const Degree heaviest = space.model().is_simple() ? 1 : kMaxDegree;
  std::vector<std::vector<Edge>> graphs;
  std::vector<Degree> left = space.degrees();
  std::vector<Edge> edges;
  const std::function<void(NodeId, NodeId)> fill = [&](NodeId i, NodeId j) {
    if (i == left.size()) return graphs.push_back(edges);
    if (left[i] == 0) return fill(i + 1, i + 2);
    if (j >= left.size()) return;
    fill(i, j + 1);
    for (Degree weight = 1; weight <= std::min({left[i], left[j], heaviest}); ++weight) {
      edges.push_back({i, j, weight});
      left[i] -= weight;
      left[j] -= weight;
      fill(i, j + 1);
      left[i] += weight;
      left[j] += weight;
      edges.pop_back();
    }
  };
  fill(0, 1);
  return graphs;
}

}  // namespace mgmoments::test
