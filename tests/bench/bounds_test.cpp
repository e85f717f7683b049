#include <gtest/gtest.h>

#include <array>
#include <boost/math/distributions/binomial.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <numeric>

#include "mgmoments/bench/scoring/scores.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/estimators/registry.hpp"
#include "mgmoments/runs/best_estimate.hpp"
#include "mgmoments/runs/sample.hpp"
#include "mgmoments/samplers/statistics/cell_correlation.hpp"
#include "mgmoments/samplers/statistics/diagnostics.hpp"

namespace mgmoments::bench {
namespace {

/// A bound that fails one time in twenty fails more often than this once in 10,000 tests.
int most_misses(int trials) {
  return static_cast<int>(quantile(boost::math::binomial(trials, 0.05), 0.9999));
}

GraphSpace one_node_of_each_degree(Degree classes) {
  std::vector<Degree> degrees(static_cast<std::size_t>(classes));
  std::iota(degrees.begin(), degrees.end(), 1);
  return GraphSpace(degrees);
}

/// A truth of ones from 32 groups, whose noise has the same correlation between any two cells.
struct CorrelatedTruth {
  static constexpr double kNoise = 1e-3;

  CorrelatedTruth(const GraphSpace& space, double correlation, RandomStream& random) {
    using Groups = std::array<double, 32>;
    boost::random::normal_distribution<double> normal(0, kNoise * std::sqrt(32));
    Groups common{};
    for (double& value : common) value = std::sqrt(correlation) * normal(random);
    auto groups = space.pairs().table(common);
    omega = errors = space.pairs().table(kNoPair);
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      for (double& value : groups(a, b)) value += 1 + std::sqrt(1 - correlation) * normal(random);
      const auto [mean, variance] = samplers::mean_with_error(groups(a, b));
      omega(a, b) = mean;
      errors(a, b) = std::sqrt(variance);
    });
    cells = samplers::independent_cells(
        space.pairs(), omega, errors, [&](std::size_t a, std::size_t b) {
          return std::vector(groups(a, b).begin(), groups(a, b).end());
        });
  }

  /// Of an estimate that is too high everywhere, which is the direction of the common noise.
  Errors errors_of(const GraphSpace& space, double error, std::optional<double> independent) const {
    return *measure_errors(space, omega, errors, space.pairs().table(1 + error), Indexing::kByClass,
                           independent);
  }

  ClassMatrix omega;
  ClassMatrix errors;
  double cells = 0;
};

/// How often each measure's bound fell below the true error.
struct Misses {
  std::array<int, kMeasures.size()> counts{};

  void add(const Errors& found, const auto& true_error_of) {
    for (std::size_t index = 0; index < counts.size(); ++index) {
      if (!((found.*kMeasures[index]).bound >= true_error_of(kMeasures[index]))) ++counts[index];
    }
  }
  int most() const { return std::ranges::max(counts); }
};

TEST(Bounds, SlowlyCoverWhateverTheCorrelation) {
  constexpr int kTrials = 300;
  const GraphSpace space = one_node_of_each_degree(16);
  RandomStream random(1, 0, Purpose::kTest);
  for (const double correlation : {0.0, 0.2, 1.0}) {
    std::array<Misses, 3> misses;
    Misses uninformed;
    Misses ignoring_correlation;
    double inverse_cells = 0;
    int falsely_resolved = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      const CorrelatedTruth truth(space, correlation, random);
      inverse_cells += 1 / truth.cells / kTrials;
      for (std::size_t size = 0; size < misses.size(); ++size) {
        const double error = CorrelatedTruth::kNoise * std::array{0.7, 1.5, 4.0}[size];
        misses[size].add(truth.errors_of(space, error, truth.cells), [=](auto) { return error; });
      }
      const double large = 4 * CorrelatedTruth::kNoise;
      uninformed.add(truth.errors_of(space, large, {}), [=](auto) { return large; });
      ignoring_correlation.add(truth.errors_of(space, large, 1e9), [=](auto) { return large; });
      const Errors perfect = truth.errors_of(space, 0, truth.cells);
      falsely_resolved += static_cast<int>(perfect.mean.resolved || perfect.rms.resolved);
    }
    SCOPED_TRACE(correlation);
    const double square = correlation * correlation;
    EXPECT_NEAR(inverse_cells / (square + (1 - square) / 120), 1, 0.15);
    for (const Misses& each : misses) EXPECT_LE(each.most(), most_misses(kTrials));
    EXPECT_LE(uninformed.most(), most_misses(kTrials));
    EXPECT_LE(falsely_resolved, 6);  // under 1 is expected
    if (correlation == 1) {
      EXPECT_GT(ignoring_correlation.most(), most_misses(kTrials));
    }
  }
}

TEST(Bounds, SlowlyReachBelowTheNoiseFloorWhereTheCellsAreIndependent) {
  const GraphSpace space = one_node_of_each_degree(100);
  RandomStream random(2, 0, Purpose::kTest);
  const CorrelatedTruth truth(space, 0, random);
  const Errors perfect = truth.errors_of(space, 0, truth.cells);
  EXPECT_LT(perfect.mean.bound, 0.75 * perfect.noise_floor);

  const double error = 0.75 * perfect.noise_floor;
  const Errors small = truth.errors_of(space, error, truth.cells);
  EXPECT_FALSE(small.mean.resolved);
  EXPECT_TRUE(small.rms.resolved);
  EXPECT_NEAR(small.rms.value / error, 1, 0.15);  // four standard deviations
}

TEST(Bounds, SlowlyCoverTheErrorsThatACountGives) {
  constexpr int kTrials = 60;
  const Methods methods;
  const std::array networks{
      network_from_degrees({1, 2, 2, 3, 4, 5, 7, 9, 11, 14}),
      network_from_degrees(GraphSpace({1, 2, 3, 4, 5, 6}, {5, 5, 4, 3, 2, 1, 1},
                                      {Shape::kBipartite, Law::kSimple}))};
  for (const Network& network : networks) {
    const Result count = runs::estimate(network, "exact", methods.estimators);
    runs::SampleOptions options;
    options.threads = 1;
    options.accuracy = {0.01, 0.2};
    // omega2's errors, scaled to half of a truth's noise.
    Submission estimate{runs::estimate(network, "omega2", methods.estimators)};
    const double scale =
        runs::sample(network, options, methods.samplers).sampling->accuracy.mean_error /
        (2 * moment_errors(count, estimate, &Moments::omega)->mean.value);
    const std::span omega = estimate.result.moments.omega.cells();
    std::ranges::transform(
        omega, count.moments.omega.cells(), omega.begin(),
        [scale](double own, double exact) { return std::lerp(exact, own, scale); });
    const Errors known = *moment_errors(count, estimate, &Moments::omega);
    Misses misses;
    int unresolved = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      options.seed = static_cast<std::uint64_t>(trial);
      const Result truth = runs::sample(network, options, methods.samplers);
      ASSERT_TRUE(truth.indicators.contains(samplers::kIndependentCells));
      const Errors found = *moment_errors(truth, estimate, &Moments::omega);
      misses.add(found, [&](auto measure) { return (known.*measure).value; });
      unresolved += static_cast<int>(!found.mean.resolved);
    }
    EXPECT_LE(misses.most(), most_misses(kTrials)) << network.space.model().words();
    EXPECT_GT(unresolved, kTrials / 2) << "the bounds are not put to the test";
  }
}

}  // namespace
}  // namespace mgmoments::bench
