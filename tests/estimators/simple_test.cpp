#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>

#include "estimators/cases.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega0.hpp"
#include "mgmoments/estimators/omega1.hpp"
#include "mgmoments/estimators/omega2.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::estimators {
namespace {

// The fit is unique, so meeting the degrees with log-odds that are sums proves it right.
void expect_beta_model(const GraphSpace& space) {
  SCOPED_TRACE(cases::describe(space));
  const ClassMatrix omega = omega1(space).omega;
  EXPECT_LE(cases::degree_misfit(space, omega), 1e-10);
  const auto is_moderate = [&](std::size_t a, std::size_t b) {
    return omega(a, b) > 1e-200 && omega(a, b) < 1 - 1e-6;
  };
  const auto log_odds = [&](std::size_t a, std::size_t b) {
    return std::log(omega(a, b) / (1 - omega(a, b)));
  };
  space.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (space.is_fixed(a, b)) {
      ASSERT_EQ(omega(a, b), space.least_weight(a, b));
    } else if (b > 0 && is_moderate(a, b) && is_moderate(a - 1, b) && is_moderate(a, b - 1) &&
               is_moderate(a - 1, b - 1)) {
      ASSERT_NEAR(log_odds(a, b) + log_odds(a - 1, b - 1), log_odds(a - 1, b) + log_odds(a, b - 1),
                  1e-7);
    }
  });
}

// Half of the nodes are a clique, and see a staircase of the others, but for its two corners.
GraphSpace nearly_nested(Degree half) {
  std::vector<Degree> degrees;
  for (Degree step = 1; step <= half; ++step) {
    const Degree across = step + (step == 1 ? 1 : 0) - (step == half ? 1 : 0);
    degrees.insert(degrees.end(), {across, half - 1 + across});
  }
  return GraphSpace(degrees, kSimpleGraphs);
}

TEST(SimpleOmega1, IsTheBetaModelOnTheFreeEntries) {
  for (const GraphSpace& space : cases::hard_simple_sequences(300, 40)) expect_beta_model(space);
  expect_beta_model(nearly_nested(20));
}

TEST(SimpleOmega1, SlowSolvesLargeHardSequences) {
  for (const GraphSpace& space : cases::hard_simple_sequences(60, 600)) expect_beta_model(space);
  expect_beta_model(nearly_nested(200));
}

// Samplers plan by these bits. If the solver changes them, so must the streams' version.
TEST(SimpleOmega1, HasTheSameBitsEverywhere) {
  const GraphSpace space({17, 16, 12, 10, 9, 6, 6, 5, 5, 5, 4, 4, 4, 4, 4, 4, 3,
                          3,  3,  3,  3,  3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1},
                         kSimpleGraphs);
  const ClassMatrix omega = omega1(space).omega;
  std::uint64_t hash = 0;
  space.pairs().for_each([&](std::size_t a, std::size_t b) {
    hash = hash * 1099511628211U + std::bit_cast<std::uint64_t>(omega(a, b));
  });
  EXPECT_EQ(hash, 14793322101730620474U);
}

TEST(SimpleOmega2, AgreesWithTheReferenceForPolblogs) {
  const GraphSpace space = test::real_sequence("polblogs", kSimpleGraphs);
  const test::ReferenceMoments reference =
      test::omega_reference("polblogs", test::real_sequence("polblogs", kSimpleGraphs));
  const auto rms_z = [&](const ClassMatrix& omega) {
    double squares = 0;
    double cells = 0;
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      const double z =
          (omega(a, b) - reference.moments.omega(a, b)) / reference.standard_errors.omega(a, b);
      squares += z * z;
      ++cells;
    });
    return std::sqrt(squares / cells);
  };
  const Estimate found = omega2(space);
  EXPECT_THAT(rms_z(found.moments.omega), testing::AllOf(testing::Gt(0.85), testing::Lt(1.2)));
  EXPECT_GT(rms_z(omega0(space).omega), 100);
  EXPECT_TRUE(found.notes.empty());
}

TEST(SimpleOmega2, SlowImprovesOnOmega1AndErrsHighInItsTails) {
  std::vector<double> gains;
  for (const GraphSpace& space : cases::hard_simple_sequences(300, 40)) {
    const std::optional<Estimate> truth = exact_if_cheap(space);
    if (!truth) continue;
    SCOPED_TRACE(cases::describe(space));
    const Estimate found = omega2(space);
    const ClassMatrix& omega = truth->moments.omega;
    const double first = cases::errors(space, omega1(space).omega, omega).mean_error;
    if (first > 1e-6)
      gains.push_back(first / cases::errors(space, found.moments.omega, omega).mean_error);
    if (!found.notes.empty()) continue;
    EXPECT_LE(cases::errors(space, found.moments.omega, omega).max_error, kPromisedOmegaError);
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      EXPECT_GE(found.law->upper_tail(a, b, 1), omega(a, b) * (1 - 1e-9));
    });
  }
  ASSERT_GT(gains.size(), 100);
  std::ranges::sort(gains);
  RecordProperty("median_gain", testing::PrintToString(gains[gains.size() / 2]));
  EXPECT_GT(gains[gains.size() / 2], 2);
}

TEST(SimpleExact, CountsCubicGraphs) {
  std::size_t nodes = 2;
  for (const double known : {1.0, 70.0, 19'355.0, 11'180'820.0, 11'555'272'575.0}) {
    const GraphSpace cubic(std::vector<Degree>(nodes += 2, 3), kSimpleGraphs);
    EXPECT_EQ(exact(cubic).indicators.at("graphs"), known);
  }
}

TEST(SimpleExact, SlowAgreesWithListingEveryGraphOnSevenNodes) {
  constexpr std::size_t kNodes = 7;
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < kNodes; ++i) {
    for (std::size_t j = 0; j < i; ++j) pairs.emplace_back(i, j);
  }
  std::map<std::vector<Degree>, std::vector<double>> listed;  // graphs with each pair, then all
  std::vector<Degree> degrees(kNodes);
  for (unsigned step = 1; step < 1U << pairs.size(); ++step) {
    const unsigned graph = step ^ step >> 1;  // a Gray code
    const auto flipped = static_cast<std::size_t>(std::countr_zero(step));
    const Degree change = (graph >> flipped & 1) != 0 ? 1 : -1;
    degrees[pairs[flipped].first] += change;
    degrees[pairs[flipped].second] += change;
    if (!std::is_sorted(degrees.data(), degrees.data() + kNodes)) continue;
    std::vector<double>& counts = listed.try_emplace(degrees, pairs.size() + 1).first->second;
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) counts[pair] += graph >> pair & 1;
    ++counts.back();
  }
  EXPECT_EQ(listed.size(), 341);
  for (const auto& [sequence, counts] : listed) {
    const GraphSpace space(sequence, kSimpleGraphs);
    SCOPED_TRACE(cases::describe(space));
    const Estimate found = exact(space);
    EXPECT_EQ(found.indicators.at("graphs"), counts.back());
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      const std::size_t a = space.class_of(pairs[pair].first);
      const std::size_t b = space.class_of(pairs[pair].second);
      const double chance = counts[pair] / counts.back();
      EXPECT_NEAR(found.moments.omega(a, b), chance, 1e-13);
      EXPECT_NEAR(found.law->upper_tail(a, b, 1), chance, 1e-13);
      EXPECT_EQ(found.law->upper_tail(a, b, 2), 0);
    }
  }
}

TEST(SimpleExact, CountsPastTheRangeOfADouble) {
  const Estimate matchings = exact(GraphSpace(std::vector<Degree>(2000, 1), kSimpleGraphs));
  const double log_count = std::lgamma(2001.0) - std::lgamma(1001.0) - 1000 * std::log(2.0);
  EXPECT_NEAR(matchings.indicators.at("log10_graphs"), log_count / std::log(10.0), 1e-9);
  EXPECT_NEAR(matchings.moments.omega(0, 0), 1.0 / 1999, 1e-17);
}

}  // namespace
}  // namespace mgmoments::estimators
