#include "mgmoments/io/networks/from_memory.hpp"

#include <algorithm>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/make_network.hpp"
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
                           const ReadOptions& options, const Monitor& monitor) {
  require_unnamed_weights(options, "an array of edges");
  const std::size_t count = edges.sources.size();
  if (edges.targets.size() != count || (!edges.weights.empty() && edges.weights.size() != count)) {
    throw InputError("the sources, targets and weights differ in number");
  }
  const std::size_t rows = edges.node_count;
  const std::size_t columns = edges.columns.value_or(rows);
  require_node_count(columns);
  labels = checked_labels(std::move(labels), rows);
  const auto node = [](std::int64_t index, std::size_t nodes) {
    if (index < 0 || std::cmp_greater_equal(index, nodes)) {
      throw InputError("the index {} is not that of one of the {} nodes", index, nodes);
    }
    return static_cast<NodeId>(index);
  };
  ListingBuilder builder(options, "edges in memory");
  for (std::size_t edge = 0; edge < count; ++edge) {
    const NodeId source = node(edges.sources[edge], rows);
    const NodeId target = node(edges.targets[edge], columns);
    const double weight = edges.weights.empty() ? 1 : edges.weights[edge];
    builder.add(source, target, options.ignores_weights() && weight != 0 ? 1 : weight,
                edges.directed);
  }
  Listing listing = builder.finish(std::move(labels));
  listing.declares_multigraph = edges.declares_multigraph;
  listing.declares_undirected = !edges.is_list;
  NodeIndex side_names;
  std::vector<std::uint32_t> marks(rows);
  for (std::size_t at = 0; at < std::min(rows, edges.sides.size()); ++at) {
    marks[at] = 1 + side_names(edges.sides[at]);
  }
  listing.sides = rows != columns ? oblong_sides(rows, columns)
                                  : marked_sides(listing.arcs, marks, side_names.labels());
  if (edges.is_list) listing.sides = unmixed_sides(listing);
  return make_network(std::move(listing), options, monitor.note);
}

Network network_from_matrix(std::span<const double> cells, std::size_t rows, std::size_t columns,
                            std::vector<std::string> labels, const ReadOptions& options,
                            const Monitor& monitor, std::vector<std::string> column_labels) {
  require_unnamed_weights(options, "a matrix");
  if (cells.size() != rows * columns) {
    throw InputError("{} cells do not fill a matrix of {} by {}", cells.size(), rows, columns);
  }
  require_node_count(columns);
  labels = checked_labels(std::move(labels), rows);
  ListingBuilder builder(options, "adjacency matrix in memory");
  for (NodeId row = 0; row < rows; ++row) {
    for (NodeId column = 0; column < columns; ++column) {
      builder.add_cell(row, column, cells[row * columns + column]);
    }
  }
  Listing listing = builder.finish(std::move(labels));
  if (!column_labels.empty()) {
    listing.sides = {Sides::Basis::kDeclared,
                     "its rows and columns have different labels",
                     {},
                     std::move(column_labels)};
  } else if (rows != columns) {
    listing.sides = oblong_sides(rows, columns);
  }
  return make_network(std::move(listing), options, monitor.note);
}

Network network_from_degree_list(std::span<const double> degrees, std::vector<std::string> labels,
                                 const ReadOptions& options) {
  require_options_among(options, "", "a degree sequence");
  std::vector<Degree> whole(degrees.size());
  std::ranges::transform(degrees, whole.begin(), checked_degree);
  labels = checked_labels(std::move(labels), degrees.size());
  return make_network(
      degree_listing(std::move(whole), "degree sequence in memory", std::move(labels)), options);
}

}  // namespace mgmoments::io
