#include "mgmoments/core/network.hpp"

#include <utility>

#include "mgmoments/core/error.hpp"

namespace mgmoments {

std::vector<std::string> index_labels(std::size_t node_count) {
  std::vector<std::string> labels(node_count);
  for (std::size_t node = 0; node < node_count; ++node) labels[node] = std::to_string(node);
  return labels;
}

Network network_from_degrees(std::vector<Degree> degrees, Model model) {
  GraphSpace space(std::move(degrees), model);
  return {index_labels(space.node_count()), std::move(space), std::nullopt, {}};
}

Network network_from_graph(Multigraph graph, std::vector<std::string> labels, Model model) {
  GraphSpace space(graph.degrees(), model);
  if (labels.empty()) labels = index_labels(graph.node_count());
  if (labels.size() != graph.node_count()) {
    throw InputError("{} labels were given for {} nodes", labels.size(), graph.node_count());
  }
  return {std::move(labels), std::move(space), std::move(graph), {}};
}

}  // namespace mgmoments
