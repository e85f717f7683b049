#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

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
};

/// These follow the rules of files on weights, loops and directions. Of the options they take
/// weight ("none"), weight_unit, symmetrize and credit. Without labels, nodes get index_labels.
Network network_from_edges(const EdgeArrays& edges, std::vector<std::string> labels = {},
                           const ReadOptions& options = {});

/// `cells` holds the adjacency matrix row by row.
Network network_from_matrix(std::span<const double> cells, std::size_t rows, std::size_t columns,
                            std::vector<std::string> labels = {}, const ReadOptions& options = {});

/// Throws InputError if an adjacency matrix of this shape is a bipartite network's.
void require_square(std::size_t rows, std::size_t columns);

/// Refuses what a file of degrees may not hold. Of the options it takes credit.
Network network_from_degree_list(std::span<const double> degrees,
                                 std::vector<std::string> labels = {},
                                 const ReadOptions& options = {});

}  // namespace mgmoments::io
