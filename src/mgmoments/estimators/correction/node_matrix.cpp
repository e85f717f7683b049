#include "mgmoments/estimators/correction/node_matrix.hpp"

#include <utility>

namespace mgmoments::estimators {

// A class of one keeps its whole diagonal entry in `blocks`, so that the two parts never cancel.
NodeMatrix NodeMatrix::diagonal_of(const Eigen::ArrayXd& sizes, const Eigen::ArrayXd& values) {
  NodeMatrix result{&sizes, Eigen::ArrayXXd::Zero(sizes.size(), sizes.size()), values};
  for (Eigen::Index a = 0; a < sizes.size(); ++a) {
    if (sizes(a) == 1) std::swap(result.blocks(a, a), result.extra(a));
  }
  return result;
}

NodeMatrix NodeMatrix::of_pairs(const Eigen::ArrayXd& sizes, const Eigen::ArrayXXd& values) {
  NodeMatrix result{&sizes, values, -values.matrix().diagonal()};
  for (Eigen::Index a = 0; a < sizes.size(); ++a) {
    if (sizes(a) == 1) result.blocks(a, a) = result.extra(a) = 0;
  }
  return result;
}

Eigen::ArrayXd NodeMatrix::diagonal() const {
  return blocks.matrix().diagonal().array() + extra;
}

NodeMatrix NodeMatrix::transposed() const {
  return {sizes, blocks.transpose(), extra};
}

Eigen::ArrayXd NodeMatrix::times(const Eigen::ArrayXd& vector) const {
  return (blocks.rowwise() * (*sizes * vector).transpose()).rowwise().sum() + extra * vector;
}

Eigen::ArrayXXd NodeMatrix::pair_form(double cross) const {
  return pair_sums(diagonal()) + cross * (blocks + blocks.transpose());
}

NodeMatrix operator+(const NodeMatrix& left, const NodeMatrix& right) {
  return {left.sizes, left.blocks + right.blocks, left.extra + right.extra};
}

NodeMatrix operator*(double factor, const NodeMatrix& matrix) {
  return {matrix.sizes, factor * matrix.blocks, factor * matrix.extra};
}

NodeMatrix operator*(const NodeMatrix& left, const NodeMatrix& right) {
  Eigen::MatrixXd weighted = right.blocks.colwise() * *left.sizes;
  weighted.diagonal() += right.extra.matrix();
  const Eigen::MatrixXd product = left.blocks.matrix() * weighted;
  return {left.sizes, product.array() + right.blocks.colwise() * left.extra,
          left.extra * right.extra};
}

NodeMatrix hadamard(const NodeMatrix& left, const NodeMatrix& right) {
  return {left.sizes, left.blocks * right.blocks,
          left.extra * right.diagonal() + left.blocks.matrix().diagonal().array() * right.extra};
}

Eigen::ArrayXXd pair_sums(const Eigen::ArrayXd& x) {
  return x.replicate(1, x.size()).rowwise() + x.transpose();
}

}  // namespace mgmoments::estimators
