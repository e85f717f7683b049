#include "mgmoments/analysis/communities/eigenpairs.hpp"

#include <Spectra/SymEigsSolver.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

namespace mgmoments::analysis {
namespace {

constexpr std::size_t kMaxDenseSize = 64;
constexpr Eigen::Index kMinKrylovSize = 20;
constexpr Eigen::Index kMaxRestarts = 1000;

/// matrix / scale + 1. Spectra's tolerance is relative, so it could not be met near 0.
struct ShiftedOperator {
  using Scalar = double;

  const SymmetricOperator* matrix;
  double scale;

  Eigen::Index rows() const { return static_cast<Eigen::Index>(matrix->size); }
  Eigen::Index cols() const { return rows(); }
  void perform_op(const double* x, double* y) const {
    matrix->apply({x, matrix->size}, {y, matrix->size});
    for (std::size_t index = 0; index < matrix->size; ++index) {
      y[index] = y[index] / scale + x[index];
    }
  }
};

/// By descending eigenvalue.
struct Eigenpairs {
  Eigen::VectorXd values;
  Eigen::MatrixXd vectors;
};

Eigenpairs dense_eigenpairs(const ShiftedOperator& shifted) {
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(shifted.rows(), shifted.rows());
  Eigen::MatrixXd dense(shifted.rows(), shifted.rows());
  for (Eigen::Index column = 0; column < shifted.rows(); ++column) {
    shifted.perform_op(identity.col(column).data(), dense.col(column).data());
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(dense);
  return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
}

Eigenpairs lanczos_eigenpairs(ShiftedOperator& shifted, Eigen::Index count, double tolerance) {
  Spectra::SymEigsSolver<ShiftedOperator> solver(shifted, count,
                                                 std::max(2 * count + 1, kMinKrylovSize));
  solver.init();
  solver.compute(Spectra::SortRule::LargestAlge, kMaxRestarts, tolerance);
  return {solver.eigenvalues(), solver.eigenvectors()};  // those that converged
}

}  // namespace

Embedding positive_eigenpairs(const SymmetricOperator& matrix, std::size_t count, double scale,
                              double tolerance) {
  ShiftedOperator shifted{&matrix, scale};
  const auto wanted = static_cast<Eigen::Index>(count);
  const Eigenpairs pairs = matrix.size <= std::max(kMaxDenseSize, 4 * count)
                               ? dense_eigenpairs(shifted)
                               : lanczos_eigenpairs(shifted, wanted, tolerance);
  Eigen::Index kept = 0;
  while (kept < std::min(wanted, pairs.values.size()) && pairs.values[kept] > 1 + tolerance) ++kept;

  Embedding embedding{static_cast<std::size_t>(kept), {}};
  embedding.coordinates.reserve(matrix.size * embedding.dimensions);
  for (Eigen::Index row = 0; row < shifted.rows(); ++row) {
    for (Eigen::Index pair = 0; pair < kept; ++pair) {
      embedding.coordinates.push_back(std::sqrt((pairs.values[pair] - 1) * scale) *
                                      pairs.vectors(row, pair));
    }
  }
  return embedding;
}

}  // namespace mgmoments::analysis
