#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/multigraph.hpp"

namespace mgmoments::test {

/// Lists every graph with some degrees, of any model, as its sorted edges.
inline std::vector<std::vector<Edge>> all_graphs(const DegreeSequence& degrees) {
  const Model& model = degrees.model();
  const Degree heaviest = model.is_simple() ? 1 : kMaxDegree;
  const auto first_column = static_cast<NodeId>(degrees.first_column());
  std::vector<Degree> rows = degrees.row_degrees();
  std::vector<Degree> own_columns = degrees.column_degrees();
  std::vector<Degree>& columns = model.is_undirected() ? rows : own_columns;
  const auto start_of = [&](NodeId i) { return model.is_undirected() ? i : first_column; };

  std::vector<std::vector<Edge>> graphs;
  std::vector<Edge> edges;
  const std::function<void(NodeId, NodeId)> fill = [&](NodeId i, NodeId j) {
    if (i == rows.size()) {
      if (std::ranges::max(columns) == 0) graphs.push_back(edges);
      return;
    }
    if (rows[i] == 0) return fill(i + 1, start_of(i + 1));
    if (j == degrees.node_count()) return;
    fill(i, j + 1);
    Degree& column = columns[j - first_column];
    for (Degree weight = 1; degrees.has_pair(i, j) && weight <= heaviest; ++weight) {
      rows[i] -= weight;
      column -= weight;
      const bool fits = rows[i] >= 0 && column >= 0;
      edges.push_back({i, j, weight});
      if (fits) fill(i, j + 1);
      edges.pop_back();
      rows[i] += weight;
      column += weight;
      if (!fits) break;
    }
  };
  fill(0, start_of(0));
  return graphs;
}

/// In proportion to a graph's chance under the model.
inline double graph_odds(const std::vector<Edge>& graph, const Model& model) {
  double odds = 1;
  for (const Edge& edge : graph) {
    const double turns = model.is_undirected() && edge.source == edge.target ? 2 : 1;
    for (Degree copy = 1; model.is_stubs() && copy <= edge.weight; ++copy) {
      odds /= turns * static_cast<double>(copy);
    }
  }
  return odds;
}

}  // namespace mgmoments::test
