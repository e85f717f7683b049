#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "mgmoments/analysis/null_model.hpp"
#include "mgmoments/core/random.hpp"
#include "support/all_graphs.hpp"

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

/// The same for any model. A bipartite graph has `rows` of the nodes on one side.
inline Network random_network(const Model& model, std::size_t nodes, std::size_t rows,
                              std::size_t pairs, std::uint64_t seed) {
  RandomStream random(seed, 0, Purpose::kTest);
  std::vector<Edge> edges;
  while (edges.size() < pairs) {
    // The smaller of two draws, so that the degrees differ.
    const auto skewed = [&](std::size_t end) {
      const std::uint64_t first = random.below(end);
      return static_cast<NodeId>(std::min(first, random.below(end)));
    };
    const std::size_t first_column = model.is_bipartite() ? rows : 0;
    const Edge edge{skewed(model.is_bipartite() ? rows : nodes),
                    static_cast<NodeId>(first_column + skewed(nodes - first_column)),
                    1 + static_cast<Degree>(random.below(3))};
    if (edge.source != edge.target || model.has_loops()) edges.push_back(edge);
  }
  edges = Multigraph(nodes, edges, model).edges();
  for (Edge& edge : edges) edge.weight = model.is_simple() ? 1 : edge.weight;
  return network_from_graph(Multigraph(nodes, edges, model), {}, model, rows);
}

using DenseMatrix = std::vector<std::vector<double>>;

/// Nodes x nodes. An undirected edge is in both its cells, and a loop counts once.
inline DenseMatrix dense_weights(const Network& network) {
  DenseMatrix weights(network.labels.size(), std::vector<double>(network.labels.size()));
  for (const Edge& edge : network.graph->edges()) {
    weights[edge.source][edge.target] = static_cast<double>(edge.weight);
    if (!network.space.model().is_undirected()) continue;
    weights[edge.target][edge.source] = static_cast<double>(edge.weight);
  }
  return weights;
}

inline NullModel builtin_null(const Network& network, std::string_view name) {
  return choose_null(network, name, estimators::builtin_estimators());
}

inline ModularityNull builtin_modularity(const Network& network, std::string_view name) {
  return modularity_null(network.space, builtin_null(network, name));
}

/// Every loopless multigraph with these degrees.
inline std::vector<Multigraph> all_multigraphs(const std::vector<Degree>& degrees) {
  std::vector<Multigraph> graphs;
  for (const std::vector<Edge>& edges : test::all_graphs(DegreeSequence(degrees))) {
    graphs.emplace_back(degrees.size(), edges);
  }
  return graphs;
}

}  // namespace mgmoments::analysis
