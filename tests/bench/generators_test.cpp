#include "mgmoments/bench/suite/generators.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "mgmoments/core/error.hpp"

namespace mgmoments::bench {
namespace {

/// Pearson's statistic of the degrees against d^-exponent on 3 to 12.
double misfit_to_law(const GraphSpace& space, double exponent) {
  double total = 0;
  for (int degree = 3; degree <= 12; ++degree) total += std::pow(degree, -exponent);
  double statistic = 0;
  for (const auto& [degree, count, in_degree] : space.classes()) {
    const double expected =
        static_cast<double>(space.node_count()) * std::pow(degree, -exponent) / total;
    statistic += std::pow(static_cast<double>(count) - expected, 2) / expected;
  }
  return statistic;
}

TEST(Generators, FollowTheirLaw) {
  constexpr double kChiSquareOfNineAtOneInAMillion = 44.8;
  for (const double exponent : {0.0, 0.5, 1.0, 2.0, 3.5}) {
    const GraphSpace space = generate_degrees({100'000, 3, 12, exponent}, 1);
    EXPECT_EQ(space.class_count(), 10U);
    EXPECT_LT(misfit_to_law(space, exponent), kChiSquareOfNineAtOneInAMillion);
    EXPECT_GT(misfit_to_law(space, exponent + 0.1), kChiSquareOfNineAtOneInAMillion);
  }
}

TEST(Generators, DependOnTheSeedAlone) {
  const DegreeLaw law{50, 1, 1000, 1.5};
  EXPECT_EQ(generate_degrees(law, 7), generate_degrees(law, 7));
  EXPECT_NE(generate_degrees(law, 7), generate_degrees(law, 8));
}

TEST(Generators, GiveAGraphEvenWhereMostDrawsHaveNone) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    EXPECT_EQ(generate_degrees({5, 1, kMaxDegree, 1.1}, seed).node_count(), 5U);
  }
}

TEST(Generators, GiveBothSidesOfEveryModel) {
  for (const Model& model : kModels) {
    SCOPED_TRACE(model.words());
    const GraphSpace space = generate_degrees({30, 1, 12, 1.0, 50}, 3, model);
    EXPECT_EQ(space.model(), model);
    EXPECT_EQ(space.row_count(), 30U);
    EXPECT_EQ(space.column_count(), model.is_bipartite() ? 50U : 30U);
    EXPECT_EQ(space.row_degrees() == space.column_degrees(), model.is_undirected());
  }
  const GraphSpace regular = generate_degrees({6, 4, 4, 0, 8}, 1, {.shape = Shape::kBipartite});
  EXPECT_EQ(regular.column_degrees(), std::vector<Degree>(8, 3));
}

TEST(Generators, RefuseLawsWithoutAGraph) {
  EXPECT_THROW(generate_degrees({5, 3, 3, 0}, 1), InputError);
  EXPECT_THROW(generate_degrees({5, 4, 3, 0}, 1), InputError);
  EXPECT_THROW(generate_degrees({5, 1, 2, 1000}, 1), InputError);
}

}  // namespace
}  // namespace mgmoments::bench
