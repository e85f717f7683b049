#include "mgmoments/io/networks/from_memory.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"

namespace mgmoments::io {
namespace {

std::vector<std::string> checked_labels(std::vector<std::string> labels, std::size_t node_count) {
  require_node_count(node_count);
  if (labels.empty()) return index_labels(node_count);
  if (labels.size() != node_count) {
    throw InputError("{} labels were given for {} nodes", labels.size(), node_count);
  }
  require_distinct_labels(labels);
  return labels;
}

}  // namespace

Network network_from_edges(const EdgeArrays& edges, std::vector<std::string> labels,
                           const ReadOptions& options) {
  require_unnamed_weights(options, "an array of edges");
  const std::size_t count = edges.sources.size();
  if (edges.targets.size() != count || (!edges.weights.empty() && edges.weights.size() != count)) {
    throw InputError("the sources, targets and weights differ in number");
  }
  labels = checked_labels(std::move(labels), edges.node_count);
  const auto node = [&](std::int64_t index) {
    if (index < 0 || std::cmp_greater_equal(index, edges.node_count)) {
      throw InputError("the index {} is not that of one of the {} nodes", index, edges.node_count);
    }
    return static_cast<NodeId>(index);
  };
  NetworkBuilder builder(options, "edges in memory");
  const bool weighted = !edges.weights.empty() && !options.ignores_weights();
  const std::set<std::string_view> sides(edges.sides.begin(), edges.sides.end());
  bool bipartite = !options.one_mode && sides.size() == 2 && count > 0;
  for (std::size_t edge = 0; edge < count; ++edge) {
    const NodeId source = node(edges.sources[edge]);
    const NodeId target = node(edges.targets[edge]);
    bipartite = bipartite && edges.sides[source] != edges.sides[target];
    builder.add(source, target, weighted ? edges.weights[edge] : 1, edges.directed);
  }
  if (bipartite) refuse_marked_sides(*sides.begin(), *sides.rbegin());
  return builder.finish(std::move(labels));
}

Network network_from_matrix(std::span<const double> cells, std::size_t rows, std::size_t columns,
                            std::vector<std::string> labels, const ReadOptions& options) {
  require_unnamed_weights(options, "a matrix");
  require_square(rows, columns);
  if (cells.size() != rows * columns) {
    throw InputError("{} cells do not fill a matrix of {} by {}", cells.size(), rows, columns);
  }
  labels = checked_labels(std::move(labels), rows);
  NetworkBuilder builder(options, "adjacency matrix in memory");
  for (NodeId row = 0; row < rows; ++row) {
    for (NodeId column = 0; column < columns; ++column) {
      builder.add_cell(row, column, cells[row * columns + column]);
    }
  }
  return builder.finish(std::move(labels));
}

void require_square(std::size_t rows, std::size_t columns) {
  if (rows != columns) refuse_bipartite(fmt::format("a matrix of {} by {}", rows, columns));
}

Network network_from_degree_list(std::span<const double> degrees, std::vector<std::string> labels,
                                 const ReadOptions& options) {
  require_options_among(options, "", "a degree sequence");
  std::vector<Degree> whole(degrees.size());
  std::ranges::transform(degrees, whole.begin(), checked_degree);
  Network network{checked_labels(std::move(labels), degrees.size()),
                  GraphSpace(std::move(whole)),
                  std::nullopt,
                  {}};
  network.provenance.reading = "degree sequence in memory; " + size_of(network.space);
  network.provenance.credit = options.credit;
  return network;
}

}  // namespace mgmoments::io
