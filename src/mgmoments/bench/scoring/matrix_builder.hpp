#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "mgmoments/bench/scoring/errors.hpp"
#include "mgmoments/core/network.hpp"

namespace mgmoments::bench {

/// Packs the rows of a user's matrix. Throws BadMatrix on a number that is not finite, and where
/// the two triangles of an undirected model differ. Cells of no pair of nodes, or of a node of
/// degree 0, are not read. By class, an undirected model's loops are one more row.
class MatrixBuilder {
 public:
  MatrixBuilder(const Network& network, Indexing indexing);

  std::size_t rows() const { return row_order_.size(); }
  std::size_t columns() const { return column_order_.size(); }
  void require_size(std::size_t row_count, std::size_t column_count) const;

  /// Rows and columns come in another order: the place of each. Call before
  /// add_row().
  void set_order(std::vector<std::size_t> row_order, std::vector<std::size_t> column_order);

  /// Takes rows() rows of columns() values.
  void add_row(std::span<const double> values);
  /// Or all the rows at once.
  void add_rows(std::span<const double> values);
  PairTable<double> take();

 private:
  bool is_read(std::size_t i, std::size_t j) const;
  std::string pair_name(std::size_t i, std::size_t j) const;

  const Network& network_;
  bool by_node_;
  PairLayout layout_;
  std::vector<std::size_t> row_order_;
  std::vector<std::size_t> column_order_;
  std::size_t rows_added_ = 0;
  PairTable<double> matrix_;  ///< NaN where nothing has been read
};

}  // namespace mgmoments::bench
