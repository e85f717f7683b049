#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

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

/// It follows the rules of files. Of the options on edges it takes weight ("none"), weight_unit
/// and symmetrize. Without labels, nodes get index_labels. A matrix whose columns are other nodes
/// than its rows has them after the rows, among the labels too.
Listing listing_from_edges(const EdgeArrays& edges, std::vector<std::string> labels,
                           const ReadOptions& options);

/// As margin_listing() takes them. Refuses what a file of degrees may not hold.
Network network_from_margins(Shape shape, std::span<const double> rows,
                             std::span<const double> columns, std::vector<std::string> labels = {},
                             const ReadOptions& options = {});

}  // namespace mgmoments::io
