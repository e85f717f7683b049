#include "mgmoments/analysis/class_operator.hpp"

#include <Eigen/Core>
#include <stdexcept>
#include <utility>
#include <vector>

namespace mgmoments::analysis {

void multiply_classes(const ClassMatrix& matrix, std::span<const double> x, std::span<double> y) {
  for (std::size_t a = 0; a < x.size(); ++a) {
    const auto length = static_cast<Eigen::Index>(a);
    const Eigen::Map<const Eigen::VectorXd> row(&matrix(a, 0), length);
    y[a] = row.dot(Eigen::Map<const Eigen::VectorXd>(x.data(), length)) + matrix(a, a) * x[a];
    Eigen::Map<Eigen::VectorXd>(y.data(), length) += x[a] * row;
  }
}

ClassOperator::ClassOperator(DegreeSequence degrees, ClassMatrix values)
    : degrees_(std::move(degrees)), values_(std::move(values)) {
  if (values_.layout() != degrees_.pairs().layout()) {
    throw std::invalid_argument("the matrix needs one cell for each pair of classes");
  }
  for (std::size_t a = 0; a < degrees_.class_count(); ++a) {
    if (degrees_.pairs().count(a, a) == 0) values_(a, a) = 0;
  }
}

void ClassOperator::multiply(std::span<const double> x, std::span<double> y,
                             bool transposed) const {
  if (x.size() != (transposed ? rows() : columns()) ||
      y.size() != (transposed ? columns() : rows())) {
    throw std::invalid_argument("the vectors need one entry for each node of their side");
  }
  const std::size_t x_first = transposed ? 0 : degrees_.first_column();
  const std::size_t y_first = transposed ? degrees_.first_column() : 0;
  std::vector<double> sums(degrees_.class_count());
  for (std::size_t at = 0; at < x.size(); ++at) sums[degrees_.class_of(x_first + at)] += x[at];

  std::vector<double> products(sums.size());
  const PairLayout& layout = values_.layout();
  if (layout.is_triangle()) {
    multiply_classes(values_, sums, products);
  } else {
    const auto length = static_cast<Eigen::Index>(layout.columns);
    for (std::size_t a = layout.first_row; a < layout.side; ++a) {
      const auto row = Eigen::VectorXd::Map(&values_(a, 0), length);
      if (transposed) {
        Eigen::VectorXd::Map(products.data(), length) += sums[a] * row;
      } else {
        products[a] = row.dot(Eigen::VectorXd::Map(sums.data(), length));
      }
    }
  }

  for (std::size_t at = 0; at < y.size(); ++at) {
    const std::size_t a = degrees_.class_of(y_first + at);
    double diagonal = 0;
    if (!degrees_.model().is_table()) {
      const double loops = degrees_.has_pair(at, at) ? values_(degrees_.pairs().loop_row(), a) : 0;
      diagonal = (loops - values_(a, a)) * x[at];
    }
    y[at] = products[a] + diagonal;
  }
}

}  // namespace mgmoments::analysis
