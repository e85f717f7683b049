#pragma once

#include <cstddef>
#include <span>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/core/moments.hpp"

namespace mgmoments::analysis {

/// y = matrix * x, for a triangle that holds no kNoPair in its first x.size() rows.
void multiply_classes(const ClassMatrix& matrix, std::span<const double> x, std::span<double> y);

/// The rows x columns matrix that a ClassMatrix stands for. Its diagonal holds the loops' values,
/// or 0 without loops. A product takes O(n + K^2) time, and no rows x columns memory. Any number of
/// threads may share one.
class ClassOperator {
 public:
  /// Throws std::invalid_argument unless `values` has the layout of degrees.pairs().
  ClassOperator(DegreeSequence degrees, ClassMatrix values);

  std::size_t rows() const { return degrees_.row_count(); }
  std::size_t columns() const { return degrees_.column_count(); }

  /// y = M x, and y = M' x. They may be the same array.
  void apply(std::span<const double> x, std::span<double> y) const { multiply(x, y, false); }
  void apply_transposed(std::span<const double> x, std::span<double> y) const {
    multiply(x, y, true);
  }

 private:
  void multiply(std::span<const double> x, std::span<double> y, bool transposed) const;

  DegreeSequence degrees_;
  ClassMatrix values_;  ///< with 0 for kNoPair
};

}  // namespace mgmoments::analysis
