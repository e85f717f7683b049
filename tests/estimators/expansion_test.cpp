#include "mgmoments/estimators/correction/expansion.hpp"

#include <gtest/gtest.h>

#include <Eigen/LU>
#include <utility>

#include "estimators/cases.hpp"
#include "mgmoments/estimators/solver/fit.hpp"

namespace mgmoments::estimators {
namespace {

// The series as docs/estimators.md writes it, with a row for each pair of nodes.
TEST(Expansion, AgreesWithThePlainSumsOverPairs) {
  using Eigen::ArrayXd;
  using Eigen::MatrixXd;
  std::vector<GraphSpace> spaces;
  for (const std::vector<Degree>& list : {std::vector<Degree>{1, 2, 2, 3, 4, 5, 7, 9, 11, 14},
                                          {3, 3, 3, 8, 8, 9, 9, 9},
                                          {1, 1, 1, 1, 1, 1, 2, 6},
                                          {2, 2, 5, 7, 7, 1},
                                          {4, 4, 4, 4, 4}}) {
    spaces.emplace_back(list);
  }
  for (const Model& model : kModels) {
    // No directed class has two nodes, where the series is not exact in their twins.
    const std::vector<Degree> rows{4, 3, 3, 2, 2, 1, 1};
    spaces.emplace_back(
        rows, model.is_undirected() ? rows : std::vector<Degree>{3, 4, 2, 3, 1, 2, 1}, model);
  }
  for (const GraphSpace& space : spaces) {
    SCOPED_TRACE(cases::describe(space));
    const FreePart part = FreeParts(space, FreeParts::Forced::kKept).parts().at(0);
    const ClassMatrix means = fit_entries(part).means;
    std::vector<std::size_t> class_of;
    std::vector<double> sizes;
    for (const DegreeClass& nodes : part.classes) {
      class_of.insert(class_of.end(), nodes.size, sizes.size());
      sizes.push_back(static_cast<double>(nodes.size));
    }
    const Eigen::Index nodes = std::ssize(class_of);
    MatrixXd ends = MatrixXd::Zero(nodes * nodes, nodes);
    ArrayXd mu(ends.rows());
    std::vector<std::pair<std::size_t, std::size_t>> classes;
    for (Eigen::Index i = 0; i < nodes; ++i) {
      for (Eigen::Index j = 0; j < i + (part.model.has_loops() ? 1 : 0); ++j) {
        const std::size_t a = i == j ? sizes.size() : class_of[static_cast<std::size_t>(i)];
        const std::size_t b = class_of[static_cast<std::size_t>(j)];
        if (i != j && part.partners(a, b) == 0) continue;
        const Eigen::Index e = std::ssize(classes);
        ++ends(e, i);
        ++ends(e, j);
        mu(e) = means(a, b);
        classes.emplace_back(a, b);
      }
    }
    mu.conservativeResize(std::ssize(classes));
    ends.conservativeResize(mu.size(), nodes - (part.has_sides() ? 1 : 0));
    const double sign = part.law().s();
    const ArrayXd v = mu * (1 + sign * mu);
    const ArrayXd kappa = v * (1 + 2 * sign * mu);
    const ArrayXd q = v * (1 + 6 * sign * v);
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
    const ArrayXd r = kappa * (z / 4 + y * y / 8) - q * (h * y / 4 + t / 6) +
                      kappa * (1 + 12 * sign * v) * h * h / 8;
    const ArrayXd second = r - v * times(big_h, r);
    const ArrayXd variance = v * (1 - v * h) + v * v * z / 2 - kappa * v * t +
                             s * (1 - 2 * v * h) / 2 + kappa * kappa * h * h / 2;

    const Expansion found = expand(part, sizes, means);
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
