#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace mgmoments::analysis {

/// A symmetric matrix, known only by its products.
struct SymmetricOperator {
  std::size_t size = 0;
  std::function<void(std::span<const double> x, std::span<double> y)> apply;
};

/// Row i holds sqrt(lambda_l) U_il for eigenpairs (lambda_l, U_l), the largest first.
struct Embedding {
  std::size_t dimensions = 0;
  std::vector<double> coordinates;

  const double* row(std::size_t index) const { return coordinates.data() + index * dimensions; }
};

/// From the `count` largest eigenpairs, less those that are not above tolerance * scale. Each
/// residual is below tolerance * (lambda + scale). Large matrices go to Lanczos iteration, which
/// can miss copies of a repeated eigenvalue.
Embedding positive_eigenpairs(const SymmetricOperator& matrix, std::size_t count, double scale,
                              double tolerance);

}  // namespace mgmoments::analysis
