#include "mgmoments/runs/merge.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/runs/agreement.hpp"
#include "mgmoments/runs/sample.hpp"

namespace mgmoments::runs {
namespace {

const Network& merged_network() {
  static const Network network = network_from_degrees({1, 2, 2, 3, 4, 5, 7});
  return network;
}

Result run_to_merge(std::uint64_t seed, std::uint64_t draws) {
  SampleOptions options;
  options.sampler = "swap";
  options.seed = seed;
  options.chains = 32;
  options.threads = 1;
  options.draws = draws;
  return sample(merged_network(), options, samplers::builtin_samplers());
}

/// Gives one cell of a run chosen values.
Result run_with_cell(std::uint64_t seed, std::uint64_t draws, double omega, double sigma,
                     double se) {
  Result run = run_to_merge(seed, draws);
  run.moments.omega(2, 0) = omega;
  run.moments.sigma(2, 0) = sigma;
  run.sampling->standard_errors.omega(2, 0) = se;
  return run;
}

TEST(PoolInto, GivesTheMomentsOfAllTheDrawsTogether) {
  // The values 0, 2 in one run and 2, 2, 2, 8, 8, 8 in the other have mean 4 and variance 10.
  Result pool = run_with_cell(1, 2, 1, 1, 12);
  pool_into(pool, run_with_cell(2, 6, 5, 3, 16.0 / 3));
  EXPECT_DOUBLE_EQ(pool.moments.omega(2, 0), 4);
  EXPECT_DOUBLE_EQ(pool.moments.sigma(2, 0), std::sqrt(10));
  EXPECT_DOUBLE_EQ(pool.sampling->standard_errors.omega(2, 0), 5);
  EXPECT_TRUE(std::isnan(pool.moments.omega(0, 0)));
}

TEST(PoolInto, SlowErrorBarsHoldAgainstExactCounts) {
  constexpr int kPools = 40;
  const Moments exact = estimators::exact(merged_network().space).moments;
  std::vector<Result> pools;
  for (std::uint64_t index = 0; index < kPools; ++index) {
    Result& pool = pools.emplace_back(run_to_merge(3 * index, 20));
    pool_into(pool, run_to_merge(3 * index + 1, 160));
    pool_into(pool, run_to_merge(3 * index + 2, 60));
  }
  const auto rms_z = [&](ClassMatrix Moments::* matrix, double error_scale) {
    double squares = 0;
    double count = 0;
    for (const Result& pool : pools) {
      for (std::size_t cell = 0; cell < (exact.*matrix).cells().size(); ++cell) {
        const double z = ((pool.moments.*matrix).cells()[cell] - (exact.*matrix).cells()[cell]) /
                         (pool.sampling->standard_errors.*matrix).cells()[cell] / error_scale;
        if (std::isnan(z)) continue;
        squares += z * z;
        ++count;
      }
    }
    return std::sqrt(squares / count);
  };
  // A pool has about 10 free cells, so the root mean square has a deviation of 1 / sqrt(800).
  const auto is_calibrated = testing::DoubleNear(1, 4 / std::sqrt(2.0 * 10 * kPools));
  for (const auto& [name, matrix] : kMomentFields) {
    EXPECT_THAT(rms_z(matrix, 1), is_calibrated) << name;
    // The fault of keeping the longest run's errors.
    EXPECT_THAT(rms_z(matrix, std::sqrt(240.0 / 160)), testing::Not(is_calibrated)) << name;
  }
}

TEST(Agreement, PassesIndependentRunsAndCatchesPlantedErrors) {
  const Result first = run_to_merge(1, 200);
  const Result second = run_to_merge(2, 200);
  const auto holds = [&](const Result& other) {
    return std::ranges::all_of(agreement_within_errors(first, other), &MomentAgreement::holds);
  };
  EXPECT_TRUE(holds(second));

  Result one_far_off = second;
  one_far_off.moments.chi(3, 1) += 15 * second.sampling->standard_errors.chi(3, 1);
  EXPECT_FALSE(holds(one_far_off));

  Result lost = second;
  lost.moments.sigma(3, 1) = kNoPair;
  EXPECT_FALSE(holds(lost));

  Result without_errors = second;
  without_errors.sampling->standard_errors.omega = ClassMatrix(first.moments.omega.side(), kNoPair);
  EXPECT_FALSE(holds(without_errors));
}

}  // namespace
}  // namespace mgmoments::runs
