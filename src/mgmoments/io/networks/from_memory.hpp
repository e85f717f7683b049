#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/io/networks/make_network.hpp"

namespace mgmoments::io {

/// Edges as parallel arrays of node indices, as a graph library or a sparse matrix holds them.
struct EdgeArrays {
  std::size_t node_count = 0;
  std::span<const std::int64_t> sources;
  std::span<const std::int64_t> targets;
  std::span<const double> weights;  ///< empty: each is 1
  bool directed = false;            ///< true for the entries of a matrix too
  /// For each node, its side, where a graph library marks them.
  std::span<const std::string> sides = {};
  bool declares_multigraph = false;
  /// For the entries of a matrix, its columns; `node_count` counts its rows.
  std::optional<std::size_t> columns = {};
  bool is_list = false;                         ///< rows of a table, which declare no shape
  std::span<const std::string> end_names = {};  ///< of a list's two columns, if either has numbers
  std::span<const double> times = {};
  bool times_are_dates = false;  ///< as seconds since 1970
};

/// These follow the rules of files. Of the options on edges they take weight ("none"), weight_unit
/// and symmetrize. Without labels, nodes get index_labels. A matrix whose columns are other nodes
/// than its rows has them after the rows, among the labels too.
Listing listing_from_edges(const EdgeArrays& edges, std::vector<std::string> labels,
                           const ReadOptions& options);

/// `cells` holds the matrix row by row. `column_labels` are given only where the columns are other
/// nodes than the rows.
Listing listing_from_matrix(std::span<const double> cells, std::size_t rows, std::size_t columns,
                            std::vector<std::string> labels, const ReadOptions& options,
                            std::vector<std::string> column_labels = {});

inline Network network_from_edges(const EdgeArrays& edges, std::vector<std::string> labels = {},
                                  const ReadOptions& options = {}, const Monitor& monitor = {}) {
  return make_network(listing_from_edges(edges, std::move(labels), options), options, monitor.note);
}

inline Network network_from_matrix(std::span<const double> cells, std::size_t rows,
                                   std::size_t columns, std::vector<std::string> labels = {},
                                   const ReadOptions& options = {}, const Monitor& monitor = {},
                                   std::vector<std::string> column_labels = {}) {
  return make_network(listing_from_matrix(cells, rows, columns, std::move(labels), options,
                                          std::move(column_labels)),
                      options, monitor.note);
}

/// As margin_listing() takes them. Refuses what a file of degrees may not hold.
Network network_from_margins(Shape shape, std::span<const double> rows,
                             std::span<const double> columns, std::vector<std::string> labels = {},
                             const ReadOptions& options = {});

inline Network network_from_degree_list(std::span<const double> degrees,
                                        std::vector<std::string> labels = {},
                                        const ReadOptions& options = {}) {
  return network_from_margins(Shape::kUndirected, degrees, degrees, std::move(labels), options);
}

}  // namespace mgmoments::io
