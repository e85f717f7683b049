#pragma once

#include <Eigen/Core>

namespace mgmoments::estimators {

/// A matrix over nodes that is unchanged by swapping two nodes of one class, held by class: the
/// entry (i, j) is blocks(a, b), plus extra(a) where i = j. It is for expansion.cpp alone.
struct NodeMatrix {
  const Eigen::ArrayXd* sizes;
  Eigen::ArrayXXd blocks;
  Eigen::ArrayXd extra;

  /// Zero but for these values on the diagonal.
  static NodeMatrix diagonal_of(const Eigen::ArrayXd& sizes, const Eigen::ArrayXd& values);
  /// These values for pairs of different nodes, and zero on the diagonal.
  static NodeMatrix of_pairs(const Eigen::ArrayXd& sizes, const Eigen::ArrayXXd& values);

  Eigen::ArrayXd diagonal() const;
  NodeMatrix transposed() const;
  /// Times a vector that is constant on classes.
  Eigen::ArrayXd times(const Eigen::ArrayXd& vector) const;
  /// For pairs of different nodes: X_ii + X_jj + cross (X_ij + X_ji).
  Eigen::ArrayXXd pair_form(double cross = 1) const;
};

NodeMatrix operator+(const NodeMatrix& left, const NodeMatrix& right);
NodeMatrix operator*(double factor, const NodeMatrix& matrix);
NodeMatrix operator*(const NodeMatrix& left, const NodeMatrix& right);
/// Entry by entry.
NodeMatrix hadamard(const NodeMatrix& left, const NodeMatrix& right);

/// x_i + x_j.
Eigen::ArrayXXd pair_sums(const Eigen::ArrayXd& x);

}  // namespace mgmoments::estimators
