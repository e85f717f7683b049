#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "mgmoments/analysis/null_model.hpp"
#include "mgmoments/core/random.hpp"

namespace mgmoments::analysis {

/// `pairs` random pairs with weights up to `heaviest`. Some nodes may stay isolated.
inline Network random_network(std::size_t nodes, std::size_t pairs, Degree heaviest,
                              std::uint64_t seed) {
  RandomStream random(seed, 0, Purpose::kTest);
  std::vector<Edge> edges(pairs);
  for (Edge& edge : edges) {
    edge.source = static_cast<NodeId>(random.below(nodes));
    edge.target = static_cast<NodeId>((edge.source + 1 + random.below(nodes - 1)) % nodes);
    edge.weight = 1 + static_cast<Degree>(random.below(heaviest));
  }
  return network_from_graph(Multigraph(nodes, edges));
}

inline NullModel builtin_null(const Network& network, std::string_view name) {
  return choose_null(network, name, estimators::builtin_estimators());
}

inline ModularityNull builtin_modularity(const Network& network, std::string_view name) {
  return modularity_null(network.space, builtin_null(network, name));
}

/// Every multigraph with these degrees, by trying each weight for each pair in turn.
inline std::vector<Multigraph> all_multigraphs(std::vector<Degree> left) {
  std::vector<Multigraph> graphs;
  std::vector<Edge> edges;
  const std::function<void(NodeId, NodeId)> extend = [&](NodeId i, NodeId j) {
    if (i == left.size()) {
      graphs.emplace_back(left.size(), edges);
    } else if (j == left.size()) {
      if (left[i] == 0) extend(i + 1, i + 2);
    } else {
      for (Degree weight = std::min(left[i], left[j]); weight >= 0; --weight) {
        left[i] -= weight;
        left[j] -= weight;
        edges.push_back({i, j, weight});
        extend(i, j + 1);
        edges.pop_back();
        left[i] += weight;
        left[j] += weight;
      }
    }
  };
  extend(0, 1);
  return graphs;
}

}  // namespace mgmoments::analysis
