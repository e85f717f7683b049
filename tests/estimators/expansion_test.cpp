#include "mgmoments/estimators/correction/expansion.hpp"

#include <gtest/gtest.h>

#include <Eigen/LU>
#include <utility>

#include "estimators/cases.hpp"
#include "mgmoments/estimators/omega1.hpp"

namespace mgmoments::estimators {
namespace {

// The series as docs/estimators.md writes it, with a row for each pair of nodes.
TEST(Expansion, AgreesWithThePlainSumsOverPairs) {
  using Eigen::ArrayXd;
  using Eigen::MatrixXd;
  for (const std::vector<Degree>& list : {std::vector<Degree>{1, 2, 2, 3, 4, 5, 7, 9, 11, 14},
                                          {3, 3, 3, 8, 8, 9, 9, 9},
                                          {1, 1, 1, 1, 1, 1, 2, 6},
                                          {2, 2, 5, 7, 7, 1},
                                          {4, 4, 4, 4, 4}}) {
    const GraphSpace space(list);
    SCOPED_TRACE(cases::describe(space));
    const ClassMatrix means = omega1(space).omega;
    const auto nodes = static_cast<Eigen::Index>(list.size());
    MatrixXd ends = MatrixXd::Zero(nodes * (nodes - 1) / 2, nodes);
    ArrayXd mu(ends.rows());
    std::vector<std::pair<std::size_t, std::size_t>> classes;
    for (Eigen::Index i = 0, e = 0; i < nodes; ++i) {
      for (Eigen::Index j = 0; j < i; ++j, ++e) {
        ends(e, i) = ends(e, j) = 1;
        const auto& [a, b] = classes.emplace_back(space.class_of(static_cast<std::size_t>(i)),
                                                  space.class_of(static_cast<std::size_t>(j)));
        mu(e) = means(a, b);
      }
    }
    const ArrayXd v = mu * (1 + mu);
    const ArrayXd kappa = v * (1 + 2 * mu);
    const ArrayXd q = v * (1 + 6 * v);
    const MatrixXd covariance = ends.transpose() * v.matrix().asDiagonal() * ends;
    const MatrixXd big_h = ends * MatrixXd(covariance.inverse()) * ends.transpose();
    const auto times = [](const MatrixXd& matrix, const ArrayXd& x) -> ArrayXd {
      return matrix * x.matrix();
    };
    const ArrayXd h = big_h.diagonal();
    const ArrayXd y = times(big_h, kappa * h);
    const ArrayXd t = times(big_h.array().cube(), kappa);
    const ArrayXd s = kappa * y - q * h;
    MatrixXd n = kappa.matrix().asDiagonal() * big_h.cwiseAbs2() * kappa.matrix().asDiagonal();
    n.diagonal() += s.matrix();
    const ArrayXd z = MatrixXd(big_h * n * big_h).diagonal();
    const ArrayXd r =
        kappa * (z / 4 + y * y / 8) - q * (h * y / 4 + t / 6) + kappa * (1 + 12 * v) * h * h / 8;
    const ArrayXd second = r - v * times(big_h, r);
    const ArrayXd variance = v * (1 - v * h) + v * v * z / 2 - kappa * v * t +
                             s * (1 - 2 * v * h) / 2 + kappa * kappa * h * h / 2;

    std::vector<double> sizes;
    for (const DegreeClass& entry : space.classes())
      sizes.push_back(static_cast<double>(entry.size));
    const Expansion found = expand({space.model(), space.classes()}, sizes, means);
    for (Eigen::Index e = 0; e < mu.size(); ++e) {
      const auto [a, b] = classes[static_cast<std::size_t>(e)];
      EXPECT_NEAR(found.first_order(a, b), (v(e) * y(e) - kappa(e) * h(e)) / 2, 1e-10);
      EXPECT_NEAR(found.second_order(a, b), second(e), 1e-10);
      EXPECT_NEAR(found.variance(a, b), variance(e), 1e-10);
      EXPECT_NEAR(found.damping.leverage(a, b), v(e) * h(e), 1e-10);
      EXPECT_NEAR(found.damping.curvature(a, b), h(e) / (1 - v(e) * h(e)), 1e-10);
    }
  }
}

}  // namespace
}  // namespace mgmoments::estimators
