#pragma once

#include <cstddef>

#include "mgmoments/core/degrees.hpp"

/// A matrix by node has the adjacency matrix's rows and columns, each numbered from 0.
namespace mgmoments::bench {

/// An undirected model's is a triangle.
inline PairLayout node_layout(const DegreeSequence& degrees) {
  return {.side = degrees.row_count(),
          .first_row = 0,
          .columns = degrees.model().is_undirected() ? 0 : degrees.column_count()};
}

/// Calls visit(row, column, a, b) once for each pair of nodes of the model, with its cell.
template <typename Visit>
void for_each_node_pair(const DegreeSequence& degrees, const Visit& visit) {
  for (std::size_t row = 0; row < degrees.row_count(); ++row) {
    const std::size_t end = degrees.model().is_undirected() ? row + 1 : degrees.column_count();
    for (std::size_t column = 0; column < end; ++column) {
      const std::size_t target = degrees.first_column() + column;
      if (!degrees.has_pair(row, target)) continue;
      const auto [a, b] = degrees.cell_of(row, target);
      visit(row, column, a, b);
    }
  }
}

}  // namespace mgmoments::bench
