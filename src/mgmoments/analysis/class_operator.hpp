#pragma once

#include <cstddef>
#include <span>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/core/moments.hpp"

namespace mgmoments::analysis {

/// y = matrix * x, with one entry for each class. `matrix` must hold no kNoPair.
void multiply_classes(const ClassMatrix& matrix, std::span<const double> x, std::span<double> y);

/// The symmetric n x n matrix that a ClassMatrix stands for, with zero diagonal. A product takes
/// O(n + K^2) time, and no n x n memory. Any number of threads may share one.
class ClassOperator {
 public:
  /// Throws std::invalid_argument unless `values` has one row for each class.
  ClassOperator(DegreeSequence degrees, ClassMatrix values);

  std::size_t size() const { return degrees_.node_count(); }
  const DegreeSequence& degrees() const { return degrees_; }
  /// As given, but 0 in the own cell of a class of one.
  const ClassMatrix& values() const { return values_; }

  /// y = M x, both of size(). They may be the same array.
  void apply(std::span<const double> x, std::span<double> y) const;

 private:
  DegreeSequence degrees_;
  ClassMatrix values_;
};

}  // namespace mgmoments::analysis
