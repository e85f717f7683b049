#include "mgmoments/bench/scoring/matrix_builder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "mgmoments/bench/scoring/contender.hpp"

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
      side_(by_node_ ? network.space.node_count() : network.space.class_count()),
      order_(side_) {
  std::iota(order_.begin(), order_.end(), 0);
}

void MatrixBuilder::require_side(std::size_t side) const {
  if (side == side_) return;
  throw BadMatrix("the matrix is {0} x {0}, but there are {1} {2}", side, side_,
                  by_node_ ? "nodes" : "distinct degrees");
}

bool MatrixBuilder::is_read(std::size_t i, std::size_t j) const {
  const DegreeSequence& sequence = network_.space;
  if (by_node_) return i != j && sequence.degrees()[i] > 0 && sequence.degrees()[j] > 0;
  return sequence.pairs().count(i, j) > 0 && sequence.classes()[std::min(i, j)].degree > 0;
}

std::string MatrixBuilder::pair_name(std::size_t i, std::size_t j) const {
  if (by_node_) return fmt::format("nodes '{}' and '{}'", network_.labels[i], network_.labels[j]);
  const auto& classes = network_.space.classes();
  return fmt::format("degrees {} and {}", classes[i].degree, classes[j].degree);
}

void MatrixBuilder::add_row(std::span<const double> values) {
  if (matrix_.empty()) matrix_ = PairTable<double>(side_);
  const std::size_t row = rows_added_++;
  const std::size_t i = order_[row];
  for (std::size_t column = 0; column < side_; ++column) {
    const std::size_t j = order_[column];
    const double value = values[column];
    if (!is_read(i, j)) continue;
    if (!std::isfinite(value)) throw BadMatrix("it holds {} for {}", value, pair_name(i, j));
    double& cell = matrix_(i, j);
    if (column >= row) {
      cell = value;
    } else if (mirror_images(cell, value)) {
      cell = std::midpoint(cell, value);
    } else {
      throw BadMatrix("it is not symmetric: {} and {} for {}", cell, value, pair_name(j, i));
    }
  }
}

void MatrixBuilder::add_rows(std::span<const double> values) {
  if (values.size() != side_ * side_) {
    throw BadMatrix("{0} numbers do not make a {1} x {1} matrix", values.size(), side_);
  }
  for (std::size_t row = 0; row < side_; ++row) add_row(values.subspan(row * side_, side_));
}

PairTable<double> MatrixBuilder::take() {
  for (std::size_t i = 0; i < side_ && !by_node_; ++i) {
    if (network_.space.pairs().count(i, i) == 0) matrix_(i, i) = kNoPair;
  }
  return std::move(matrix_);
}

}  // namespace mgmoments::bench
