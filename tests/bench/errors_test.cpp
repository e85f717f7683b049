#include "mgmoments/bench/scoring/errors.hpp"

#include <gtest/gtest.h>

#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <numeric>

#include "mgmoments/bench/scoring/node_pairs.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/estimators/omega0.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::bench {
namespace {

ClassMatrix scaled(ClassMatrix matrix, double factor) {
  for (double& cell : matrix.cells()) cell *= factor;
  return matrix;
}

/// Ones, each off by normal noise.
ClassMatrix noisy_ones(std::size_t side, double noise, RandomStream& random) {
  boost::random::normal_distribution<double> normal(1, noise);
  ClassMatrix matrix(side);
  for (double& cell : matrix.cells()) cell = normal(random);
  return matrix;
}

Errors errors_of_flat_estimate(const GraphSpace& space, double estimate, double noise,
                               RandomStream& random) {
  const std::size_t side = space.class_count();
  return *measure_errors(space, noisy_ones(side, noise, random), ClassMatrix(side, noise),
                         ClassMatrix(side, estimate), Indexing::kByClass);
}

void expect_definitions(const test::ExactCase& exact, RandomStream& random) {
  const GraphSpace& space = exact.space;
  PairTable<double> estimate(node_layout(space));
  for (double& cell : estimate.cells()) cell = static_cast<double>(random.below(1000)) / 300;
  double pairs = 0;
  double ratios = 0;
  double squares = 0;
  double largest = 0;
  double gaps = 0;
  for (std::size_t i = 0; i < space.row_count(); ++i) {
    for (std::size_t j = space.first_column(); j < space.node_count(); ++j) {
      if (!space.has_pair(i, j) || (space.model().is_undirected() && j < i)) continue;
      const auto [a, b] = space.cell_of(i, j);
      const double truth = exact.moments.omega(a, b);
      if (truth == 0) continue;
      const double gap = std::abs(estimate(i, j - space.first_column()) - truth);
      pairs += 1;
      ratios += gap / truth;
      squares += gap * gap / (truth * truth);
      largest = std::max(largest, gap / truth);
      gaps += gap;
    }
  }
  const Errors errors =
      *measure_errors(space, exact.moments.omega, {}, estimate, Indexing::kByNode);
  EXPECT_NEAR(errors.mean.value / (ratios / pairs), 1, 1e-12);
  EXPECT_NEAR(errors.rms.value / std::sqrt(squares / pairs), 1, 1e-12);
  EXPECT_NEAR(errors.max.value, largest, 1e-12);
  EXPECT_NEAR(errors.mass.value, gaps / static_cast<double>(space.edge_count()), 1e-9);
  for (const auto measure : kMeasures) {
    EXPECT_TRUE((errors.*measure).resolved);
    EXPECT_EQ((errors.*measure).bound, (errors.*measure).value);
  }
}

TEST(Errors, ByNodeFollowTheirDefinitionsInEveryModel) {
  RandomStream random(1, 0, Purpose::kTest);
  for (const Model& model : kModels) {
    SCOPED_TRACE(model.words());
    for (const test::ExactCase& exact : test::exact_cases(model)) expect_definitions(exact, random);
  }
}

TEST(Errors, ByClassEqualThoseOfTheExpandedMatrix) {
  const GraphSpace space = test::real_sequence("high-school-subset");
  const test::ReferenceMoments truth = test::high_school_reference();
  const ClassMatrix estimate = estimators::omega0(space).omega;
  PairTable<double> expanded(space.node_count());
  for (std::size_t i = 0; i < space.node_count(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      expanded(i, j) = estimate(space.class_of(i), space.class_of(j));
    }
  }
  const ClassMatrix& noise = truth.standard_errors.omega;
  const Errors by_class =
      *measure_errors(space, truth.moments.omega, noise, estimate, Indexing::kByClass);
  const Errors by_node =
      *measure_errors(space, truth.moments.omega, noise, expanded, Indexing::kByNode);
  EXPECT_NEAR(by_class.mean.value, 0.2554, 1e-4);
  EXPECT_NEAR(by_class.mean.value, by_node.mean.value, 1e-12);
  EXPECT_NEAR(by_class.max.value, by_node.max.value, 1e-12);
  EXPECT_NEAR(by_class.mass.value, by_node.mass.value, 1e-12);
  EXPECT_EQ(by_class.noise_floor, by_node.noise_floor);
  EXPECT_NEAR(class_means(space, expanded)(3, 7), estimate(3, 7), 1e-12);
}

TEST(Errors, AreNotMeasuredWhereTheTruthIsZero) {
  const GraphSpace space({2, 2, 2});
  EXPECT_FALSE(measure_errors(space, ClassMatrix(1), {}, ClassMatrix(1, 1), Indexing::kByClass));
}

TEST(NoiseFloor, IsWhatAPerfectEstimatorShows) {
  const GraphSpace space = test::real_sequence("high-school-subset");
  RandomStream random(2, 0, Purpose::kTest);
  const Errors errors = errors_of_flat_estimate(space, 1, 1e-3, random);
  // Some 3,000 effective class pairs give the mean a relative spread of 0.76 / 55.
  EXPECT_NEAR(errors.mean.value / errors.noise_floor, 1, 0.06);
  EXPECT_FALSE(errors.mean.resolved || errors.max.resolved || errors.mass.resolved);
}

TEST(Resolving, SeldomHappensByChanceEvenOnOneClassPair) {
  const GraphSpace space({2, 2, 2, 2});
  RandomStream random(3, 0, Purpose::kTest);
  int resolved = 0;
  int past_twice_the_floor = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const Errors errors = errors_of_flat_estimate(space, 1, 1e-3, random);
    resolved += static_cast<int>(errors.mean.resolved || errors.max.resolved);
    past_twice_the_floor += static_cast<int>(errors.mean.value > 2 * errors.noise_floor);
  }
  EXPECT_LE(resolved, 3);                // 0.28 expected, beyond 3.8 standard errors
  EXPECT_GE(past_twice_the_floor, 150);  // 221 expected: that simpler rule would fail
}

TEST(Resolving, HappensAtTheAccuracyForetold) {
  const GraphSpace space = test::real_sequence("high-school-subset");
  RandomStream random(4, 0, Purpose::kTest);
  for (const double bias : {5e-4, 8e-4, 1.2e-3}) {
    const Errors coarse = errors_of_flat_estimate(space, 1 + bias, 1e-3, random);
    ASSERT_FALSE(coarse.mean.resolved);
    const double noise = 1e-3 * *coarse.resolving_factor;
    EXPECT_TRUE(errors_of_flat_estimate(space, 1 + bias, noise, random).mean.resolved);
    EXPECT_FALSE(errors_of_flat_estimate(space, 1 + bias, 2.5 * noise, random).mean.resolved);
  }
}

TEST(Resolving, NeedsFiniteStandardErrors) {
  const GraphSpace space({2, 2, 2, 2});
  const ClassMatrix truth(1, 1);
  const Errors errors =
      *measure_errors(space, truth, ClassMatrix(1, INFINITY), scaled(truth, 2), Indexing::kByClass);
  EXPECT_FALSE(errors.mean.resolved || errors.max.resolved || errors.resolving_factor);
}

}  // namespace
}  // namespace mgmoments::bench
