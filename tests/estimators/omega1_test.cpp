#include "mgmoments/estimators/omega1.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstdint>

#include "estimators/cases.hpp"
#include "mgmoments/estimators/omega0.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::estimators {
namespace {

// The solution is unique, so meeting the degrees in the paper's form proves it right.
void expect_papers_form(const GraphSpace& space, const Moments& moments) {
  double beta_sum = 0;
  for (std::size_t a = 0; a < space.class_count(); ++a) {
    beta_sum += static_cast<double>(space.classes()[a].size) * moments.beta[a];
  }
  const ClassMatrix chi = tabulate(space.classes(), [&](std::size_t a, std::size_t b) {
    return moments.beta[a] * moments.beta[b] / beta_sum;
  });
  const ClassMatrix odds = tabulate(space.classes(), [&](std::size_t a, std::size_t b) {
    return moments.omega(a, b) / (1 + moments.omega(a, b));
  });
  EXPECT_LE(cases::errors(space, moments.chi, chi).max_error, 1e-12);
  EXPECT_LE(cases::errors(space, odds, chi).max_error, 1e-12);
  EXPECT_LE(cases::degree_misfit(space, moments.omega), 1e-10);
}

TEST(Omega1, SlowSolvesEveryRealSequence) {
  for (const std::string& name : test::real_sequence_names()) {
    SCOPED_TRACE(name);
    const GraphSpace space = test::real_sequence(name);
    expect_papers_form(space, omega1(space));
    const std::vector<SolverStep> steps = omega1_steps(space);
    EXPECT_LE(steps.size(), 12);
    EXPECT_GT(steps.front().residual, 1e-3);
    EXPECT_LE(steps.back().residual, 1e-13);
  }
}

TEST(Omega1, SolvesTheHardRegion) {
  for (const GraphSpace& space : cases::hard_sequences(200)) {
    SCOPED_TRACE(cases::describe(space));
    if (!space.has_single_graph()) expect_papers_form(space, omega1(space));
  }
}

// Row sums to 1e-10 would allow an error of 0.1 in these entries.
TEST(Omega1, KeepsLightEntriesAccurateBesideHeavyOnes) {
  const GraphSpace space({kMaxDegree, kMaxDegree - 1, 2, 1});
  const ClassMatrix omega = omega1(space).omega;
  EXPECT_NEAR(omega(0, 1) + omega(0, 2) + omega(1, 2), 1, 1e-12);
}

TEST(Omega1, GivesTheSingleGraph) {
  const Moments triangle = omega1(GraphSpace({5, 4, 3}));
  EXPECT_EQ(triangle.omega(2, 1), 3);
  EXPECT_EQ(triangle.omega(0, 1), 1);
  EXPECT_EQ(triangle.chi(0, 1), 1);
  EXPECT_EQ(triangle.sigma(0, 1), 0);
  EXPECT_TRUE(triangle.beta.empty());
  EXPECT_TRUE(omega1_steps(GraphSpace({5, 4, 3})).empty());
}

TEST(Omega1, HasTheKnownErrorsOnThePapersData) {
  const GraphSpace space = test::real_sequence("high-school-subset");
  const Moments truth = test::high_school_reference().moments;
  const Moments found = omega1(space);
  EXPECT_NEAR(cases::errors(space, omega0(space).omega, truth.omega).mean_error, 0.2554, 1e-4);
  EXPECT_NEAR(cases::errors(space, found.omega, truth.omega).mean_error, 0.00134, 1e-5);
  EXPECT_NEAR(found.sigma(135, 134), 71.0, 0.05);
}

// Samplers plan by these bits. If the solver changes them, so must the streams' version.
TEST(Omega1, HasTheSameBitsEverywhere) {
  const Moments found = omega1(test::real_sequence("high-school-subset"));
  std::uint64_t hash = 0;
  for (const MomentField& field : kMomentFields) {
    for (const double value : (found.*field.matrix).cells()) {
      if (!std::isnan(value)) hash = hash * 1099511628211U + std::bit_cast<std::uint64_t>(value);
    }
  }
  EXPECT_EQ(hash, 6764052336812725113U);
}

}  // namespace
}  // namespace mgmoments::estimators
