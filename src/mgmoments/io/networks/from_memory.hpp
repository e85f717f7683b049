#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/network.hpp"
#include "mgmoments/io/networks/options.hpp"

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
  bool is_list = false;  ///< rows of a table, which declare no shape
};

/// These follow the rules of files, through make_network(), and note what it changes. Of the
/// options on edges they take weight ("none"), weight_unit and symmetrize. Without labels, nodes
/// get index_labels.
Network network_from_edges(const EdgeArrays& edges, std::vector<std::string> labels = {},
                           const ReadOptions& options = {}, const Monitor& monitor = {});

/// `cells` holds the adjacency matrix row by row. `column_labels` are given only where the columns
/// are other nodes than the rows.
Network network_from_matrix(std::span<const double> cells, std::size_t rows, std::size_t columns,
                            std::vector<std::string> labels = {}, const ReadOptions& options = {},
                            const Monitor& monitor = {},
                            std::vector<std::string> column_labels = {});

/// Refuses what a file of degrees may not hold, and the options that it does not take.
Network network_from_degree_list(std::span<const double> degrees,
                                 std::vector<std::string> labels = {},
                                 const ReadOptions& options = {});

}  // namespace mgmoments::io
