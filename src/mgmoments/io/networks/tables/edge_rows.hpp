#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/tables/edge_columns.hpp"

namespace mgmoments::io {

struct EdgeRowSummary {
  std::size_t rows = 0;
  /// Whether each node is a source, unless some node is both a source and a target.
  std::optional<std::vector<bool>> sides = std::vector<bool>();
};

/// Adds the rest of the table to the builder: the hot loop of an edge list.
EdgeRowSummary add_edge_rows(TableReader& table, const EdgeColumns& columns,
                             const ReadOptions& options, NodeIndex& nodes, ListingBuilder& builder);

}  // namespace mgmoments::io
