#include "mgmoments/analysis/class_operator.hpp"

#include <Eigen/Core>
#include <stdexcept>
#include <utility>
#include <vector>

namespace mgmoments::analysis {

void multiply_classes(const ClassMatrix& matrix, std::span<const double> x, std::span<double> y) {
  for (std::size_t a = 0; a < matrix.side(); ++a) {
    const auto length = static_cast<Eigen::Index>(a);
    const Eigen::Map<const Eigen::VectorXd> row(&matrix(a, 0), length);
    y[a] = row.dot(Eigen::Map<const Eigen::VectorXd>(x.data(), length)) + matrix(a, a) * x[a];
    Eigen::Map<Eigen::VectorXd>(y.data(), length) += x[a] * row;
  }
}

ClassOperator::ClassOperator(DegreeSequence degrees, ClassMatrix values)
    : degrees_(std::move(degrees)), values_(std::move(values)) {
  if (values_.side() != degrees_.class_count()) {
    throw std::invalid_argument("the matrix needs one row for each degree class");
  }
  for (std::size_t a = 0; a < values_.side(); ++a) {
    if (degrees_.pairs().count(a, a) == 0) values_(a, a) = 0;
  }
}

void ClassOperator::apply(std::span<const double> x, std::span<double> y) const {
  if (x.size() != size() || y.size() != size()) {
    throw std::invalid_argument("the vectors need one entry for each node");
  }
  std::vector<double> sums(values_.side());
  for (std::size_t node = 0; node < size(); ++node) sums[degrees_.class_of(node)] += x[node];
  std::vector<double> products(values_.side());
  multiply_classes(values_, sums, products);
  for (std::size_t node = 0; node < size(); ++node) {
    const std::size_t a = degrees_.class_of(node);
    y[node] = products[a] - values_(a, a) * x[node];
  }
}

}  // namespace mgmoments::analysis
