#include "mgmoments/bench/scoring/matrix_builder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "mgmoments/bench/scoring/contender.hpp"
#include "mgmoments/bench/scoring/node_pairs.hpp"

namespace mgmoments::bench {
namespace {

/// Allows for single precision, and for numbers printed to six digits.
bool mirror_images(double first, double second) {
  return std::abs(first - second) <= 1e-4 * std::max(std::abs(first), std::abs(second)) + 1e-14;
}

}  // namespace

MatrixBuilder::MatrixBuilder(const Network& network, Indexing indexing)
    : network_(network),
      by_node_(indexing == Indexing::kByNode),
      layout_(by_node_ ? node_layout(network.space) : network.space.pairs().layout()),
      row_order_(layout_.side - layout_.first_row),
      column_order_(!layout_.is_triangle() ? layout_.columns
                    : by_node_             ? layout_.side
                                           : network.space.class_count()) {
  std::iota(row_order_.begin(), row_order_.end(), layout_.first_row);
  std::iota(column_order_.begin(), column_order_.end(), 0);
}

void MatrixBuilder::require_size(std::size_t row_count, std::size_t column_count) const {
  if (row_count == rows() && column_count == columns()) return;
  throw BadMatrix("the matrix is {} x {}, but the {} make it {} x {}", row_count, column_count,
                  by_node_ ? "nodes" : "distinct degrees", rows(), columns());
}

void MatrixBuilder::set_order(std::vector<std::size_t> row_order,
                              std::vector<std::size_t> column_order) {
  row_order_ = std::move(row_order);
  column_order_ = std::move(column_order);
}

bool MatrixBuilder::is_read(std::size_t i, std::size_t j) const {
  const DegreeSequence& degrees = network_.space;
  const std::size_t target = degrees.first_column() + j;
  if (by_node_ && !degrees.has_pair(i, target)) return false;
  const auto [a, b] = by_node_ ? degrees.cell_of(i, target) : std::array{i, j};
  const ClassPairs pairs = degrees.pairs();
  const auto [source_margin, target_margin] = pairs.margins_of(a, b);
  return pairs.count(a, b) > 0 && pairs.margin(source_margin).degree > 0 &&
         pairs.margin(target_margin).degree > 0;
}

std::string MatrixBuilder::pair_name(std::size_t i, std::size_t j) const {
  if (by_node_) {
    return fmt::format("nodes '{}' and '{}'", network_.labels[i],
                       network_.labels[network_.space.first_column() + j]);
  }
  const ClassPairs pairs = network_.space.pairs();
  const auto [source_margin, target_margin] = pairs.margins_of(i, j);
  return fmt::format("degrees {} and {}", pairs.margin(source_margin).degree,
                     pairs.margin(target_margin).degree);
}

void MatrixBuilder::add_row(std::span<const double> values) {
  if (matrix_.empty()) matrix_ = PairTable<double>(layout_, kNoPair);
  const std::size_t i = row_order_[rows_added_++];
  for (std::size_t column = 0; column < columns(); ++column) {
    const std::size_t j = column_order_[column];
    const double value = values[column];
    if (!is_read(i, j)) continue;
    if (!std::isfinite(value)) throw BadMatrix("it holds {} for {}", value, pair_name(i, j));
    double& cell = matrix_(i, j);
    if (std::isnan(cell)) {
      cell = value;
    } else if (mirror_images(cell, value)) {
      cell = std::midpoint(cell, value);
    } else {
      throw BadMatrix("it is not symmetric: {} and {} for {}", cell, value, pair_name(j, i));
    }
  }
}

void MatrixBuilder::add_rows(std::span<const double> values) {
  if (values.size() != rows() * columns()) {
    throw BadMatrix("{} numbers do not make a {} x {} matrix", values.size(), rows(), columns());
  }
  for (std::size_t row = 0; row < rows(); ++row)
    add_row(values.subspan(row * columns(), columns()));
}

PairTable<double> MatrixBuilder::take() {
  std::ranges::replace_if(matrix_.cells(), [](double cell) { return std::isnan(cell); }, 0.0);
  if (by_node_) return std::move(matrix_);
  return network_.space.pairs().tabulate(
      [&](std::size_t a, std::size_t b) { return matrix_(a, b); });
}

}  // namespace mgmoments::bench
