#include "mgmoments/runs/merge.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "mgmoments/core/accuracy.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/runs/agreement.hpp"
#include "mgmoments/runs/sample.hpp"
#include "support/fixtures.hpp"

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
  constexpr int kPools = 120;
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
  // A pool has about 10 free cells, so the root mean square has a deviation of 1 / sqrt(2400).
  const auto is_calibrated = testing::DoubleNear(1, 4 / std::sqrt(2.0 * 10 * kPools));
  for (const auto& [name, matrix] : kMomentFields) {
    EXPECT_THAT(rms_z(matrix, 1), is_calibrated) << name;
    // The fault of keeping the longest run's errors.
    EXPECT_THAT(rms_z(matrix, std::sqrt(240.0 / 160)), testing::Not(is_calibrated)) << name;
  }
}

/// Of simple graphs in which the hub meets every node, and so the leaf meets no other.
Result simple_run_by_hand(std::uint64_t seed, double error) {
  const GraphSpace space({5, 1, 2, 2, 2, 2}, kSimpleGraphs);
  const auto table = [&](double free, auto fixed) {
    return space.pairs().tabulate([&](std::size_t a, std::size_t b) -> double {
      return space.is_fixed(a, b) ? fixed(a, b) : free;
    });
  };
  const auto zero = [](std::size_t, std::size_t) { return 0.0; };
  const ClassMatrix omega = table(1.0 / 3, [&](std::size_t a, std::size_t b) {
    return static_cast<double>(space.least_weight(a, b));
  });
  const ClassMatrix errors = table(error, zero);
  Result run = run_to_merge(seed, 10);
  run.labels = index_labels(space.node_count());
  run.space = space;
  run.moments = {omega, omega, table(std::sqrt(2.0) / 3, zero), {}};
  run.converged = true;
  run.notes.clear();
  run.sampling->standard_errors = {errors, errors, errors, {}};
  run.sampling->rhat = run.sampling->effective_samples = space.pairs().table(1.0);
  run.sampling->history.clear();
  run.sampling->traces.clear();
  return run;
}

TEST(MergeFiles, KeepsTheModelAndTakesNoFixedGapForAnUnseenPair) {
  const test::ScratchFolder folder;
  const auto save = [&](const char* name, const Result& run) {
    io::write_result(io::OutputFile(folder.path() / name, false), run);
    return folder.path() / name;
  };
  const auto first = save("1.h5", simple_run_by_hand(1, 0.06));
  const auto second = save("2.h5", simple_run_by_hand(2, 0.08));
  merge_files({first, second}, folder.path() / "pool.h5", {});
  const Result pool = io::read_result(folder.path() / "pool.h5");
  EXPECT_EQ(pool.space.model(), kSimpleGraphs);
  EXPECT_TRUE(pool.converged);
  EXPECT_EQ(pool.moments.omega(1, 0), 0);
  EXPECT_DOUBLE_EQ(pool.sampling->accuracy.mean_error, 0.15);
  EXPECT_DOUBLE_EQ(pool.sampling->accuracy.max_error, 0.15);

  Result other = simple_run_by_hand(3, 0.06);
  other.space = GraphSpace(other.space.degrees(), kMultigraphs);
  EXPECT_EQ(accuracy_reached(other.space, other.moments.omega, other.moments.sigma).max_error,
            HUGE_VAL);
  const auto third = save("3.h5", other);
  EXPECT_THAT([&] { merge_files({first, third}, folder.path() / "mixed.h5", {}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("another model")));
}

TEST(Agreement, FixedEntriesMustMatchAndDoNotThinOutTheRest) {
  const Result first = simple_run_by_hand(1, 0.03);
  Result second = simple_run_by_hand(2, 0.04);
  second.moments.omega(1, 1) += 0.1;
  EXPECT_NEAR(agreement_within_errors(first, second).front().rms_z, 2, 1e-12);
  EXPECT_TRUE(agreement_within_errors(first, second).front().holds());
  second.moments.omega(1, 0) = 1e-9;
  EXPECT_FALSE(agreement_within_errors(first, second).front().holds());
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
