#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "mgmoments/bench/scoring/errors.hpp"
#include "mgmoments/core/network.hpp"

namespace mgmoments::bench {

/// Packs the rows of a user's square matrix. Throws BadMatrix on a number that is not finite, and
/// where the two triangles differ. Cells of no pair of nodes, or of a node of degree 0, are not
/// read.
class MatrixBuilder {
 public:
  MatrixBuilder(const Network& network, Indexing indexing);

  std::size_t side() const { return side_; }
  void require_side(std::size_t side) const;

  /// Rows and columns come in another order: the node of each. Call before add_row().
  void set_order(std::vector<std::size_t> order) { order_ = std::move(order); }

  /// Takes side() rows of side() values.
  void add_row(std::span<const double> values);
  /// Or all the rows at once.
  void add_rows(std::span<const double> values);
  PairTable<double> take();

 private:
  bool is_read(std::size_t i, std::size_t j) const;
  std::string pair_name(std::size_t i, std::size_t j) const;

  const Network& network_;
  bool by_node_;
  std::size_t side_;
  std::vector<std::size_t> order_;
  std::size_t rows_added_ = 0;
  PairTable<double> matrix_;
};

}  // namespace mgmoments::bench
