#include "mgmoments/core/network.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "mgmoments/core/error.hpp"

namespace mgmoments {

std::vector<std::string> index_labels(std::size_t node_count) {
  std::vector<std::string> labels(node_count);
  for (std::size_t node = 0; node < node_count; ++node) labels[node] = std::to_string(node);
  return labels;
}

std::vector<std::string> index_labels(const DegreeSequence& degrees) {
  std::vector<std::string> labels = index_labels(degrees.first_column());
  labels.reserve(degrees.node_count());
  for (std::size_t column = 0; column < degrees.column_count(); ++column) {
    labels.push_back(std::to_string(column));
  }
  return labels;
}

Network network_from_degrees(GraphSpace space) {
  return {index_labels(space), std::move(space), std::nullopt, {}};
}

Network network_from_degrees(std::vector<Degree> degrees, Model model) {
  return network_from_degrees(GraphSpace(std::move(degrees), model));
}

GraphSpace space_of(const Multigraph& graph, Model model, std::size_t row_count) {
  if (graph.is_directed() != model.is_directed()) {
    throw std::invalid_argument("a graph is directed just when its model is");
  }
  if (model.is_undirected()) return GraphSpace(graph.degrees(), model);
  std::vector<Degree> rows = graph.out_degrees();
  std::vector<Degree> columns = graph.in_degrees();
  if (model.is_bipartite()) {
    const auto crosses = [&](const Edge& edge) {
      return edge.source < row_count && edge.target >= row_count;
    };
    if (row_count > graph.node_count() || !std::ranges::all_of(graph.edges(), crosses)) {
      throw std::invalid_argument("each edge of a bipartite graph joins a row to a column");
    }
    rows.resize(row_count);
    columns.erase(columns.begin(), columns.begin() + static_cast<std::ptrdiff_t>(row_count));
  }
  return {std::move(rows), columns, model};
}

Network network_from_graph(Multigraph graph, std::vector<std::string> labels, Model model,
                           std::size_t row_count) {
  GraphSpace space = space_of(graph, model, row_count);
  if (labels.empty()) labels = index_labels(space);
  if (labels.size() != graph.node_count()) {
    throw InputError("{} labels were given for {} nodes", labels.size(), graph.node_count());
  }
  return {std::move(labels), std::move(space), std::move(graph), {}};
}

}  // namespace mgmoments
