// Runs large enough that threads share a block's work, blocks share tallies, and sums are packed.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "mgmoments/runs/narrow_bytes.hpp"
#include "mgmoments/runs/run.hpp"
#include "runs/scores.hpp"
#include "support/sampling.hpp"

namespace mgmoments::runs {
namespace {

Network distinct_degrees(Degree nodes, Degree scale, const Model& model = kMultigraphs) {
  std::vector<Degree> degrees;
  for (Degree node = 1; node <= nodes; ++node) degrees.push_back(scale * node);
  if (model.is_simple()) degrees.resize(4 * degrees.size(), nodes / 2);
  return network_from_degrees(degrees, model);
}

TEST(Tallies, TakeAtMost300BytesACellWhateverTheChainsSlow) {
  const samplers::Registry registry = samplers::builtin_samplers();
  for (const std::string sampler : {"lanes", "sparse", "swap", "rewire"}) {
    const Network network =
        distinct_degrees(200, 1, sampler == "rewire" ? kSimpleGraphs : kMultigraphs);
    for (const std::uint64_t chains : {32, 40, 48, 100, 256, 700, 5000}) {
      SampleOptions options = test::sampling(sampler, {});
      options.chains = chains;
      const runs::Setup setup(network.space, options, registry);
      EXPECT_LE(setup.tally_bytes(), 300.0 * triangle_size(200)) << sampler << chains;
      EXPECT_GE(setup.tally.groups[samplers::kWeight] * setup.tally_count(), kLeastChains);
      EXPECT_GE(setup.chains, chains);
      EXPECT_LT(setup.chains, chains + kLeastChains);
      // Resuming asks for the chains that the file has.
      options.chains = setup.chains;
      const runs::Setup again(network.space, options, registry);
      EXPECT_EQ(std::pair(again.chains, again.tally_count()),
                std::pair(setup.chains, setup.tally_count()));
    }
  }
}

TEST(SharedWork, GivesTheSameBitsOnAnyThreadsAndAfterARestoreSlow) {
  const samplers::Registry registry = samplers::builtin_samplers();
  for (const std::string sampler : {"lanes", "sparse"}) {
    const Network network = distinct_degrees(180, sampler == "lanes" ? 20 : 1);
    SampleOptions options = test::sampling(sampler, {});
    options.chains = sampler == "lanes" ? 96 : 64;
    options.threads = 1;
    runs::Run whole(network, options, registry);
    ASSERT_GT(whole.setup().blocks_per_tally, 1U);
    while (whole.rounds() == 0) whole.step();
    const std::uint64_t round_end = whole.total_draws();
    while (whole.total_draws() < round_end + 3) whole.step(round_end + 3);

    std::map<std::string, std::vector<std::byte>, std::less<>> saved;
    options.threads = 19;
    for (const std::uint64_t stop : {round_end, round_end + 1, whole.total_draws()}) {
      runs::Run run(network, options, registry);
      if (!saved.empty()) {
        run.restore([&](auto name, auto bytes) {
          ASSERT_EQ(saved.find(name)->second.size(), bytes.size());
          std::ranges::copy(saved.find(name)->second, bytes.begin());
        });
      }
      while (run.total_draws() < stop) run.step(stop);
      run.save([&](auto name, auto bytes) {
        saved[std::string(name)].assign(bytes.begin(), bytes.end());
      });
      if (stop == whole.total_draws()) {
        EXPECT_TRUE(test::same_bits(run.result(), whole.result())) << sampler;
      }
    }
  }
}

/// The root mean square of the differences of omega, in their standard errors.
double rms_z(const Result& one, const Result& other) {
  double squares = 0;
  double cells = 0;
  one.space.pairs().for_each([&](std::size_t a, std::size_t b) {
    const double z = (one.moments.omega(a, b) - other.moments.omega(a, b)) /
                     std::hypot(one.sampling->standard_errors.omega(a, b),
                                other.sampling->standard_errors.omega(a, b));
    squares += z * z;
    ++cells;
  });
  return std::sqrt(squares / cells);
}

TEST(SharedWork, TeamsAndSharedTalliesAgreeWithAnotherSamplerSlow) {
  const Network network = distinct_degrees(180, 1);
  SampleOptions options = test::sampling("lanes", {});
  options.chains = 96;
  options.draws = 13;
  const Result by_lanes = sample(network, options, samplers::builtin_samplers());
  options.sampler = "sparse";
  options.chains = 64;
  const Result by_sparse = sample(network, options, samplers::builtin_samplers());
  // Student's t of 31 degrees has an rms of 1.03. Cells of a row err together, so the 16,110 may be
  // worth as few as 500, whose rms varies by 3%.
  EXPECT_NEAR(rms_z(by_lanes, by_sparse), 1.03, 0.13);
}

TEST(NarrowBytes, ComeBackWholeAndRefuseAnotherLength) {
  RandomStream random(1, 0, Purpose::kTest);
  for (int trial = 0; trial < 300; ++trial) {
    const std::uint64_t bits = random.below(33);
    const std::uint64_t in_low_half = (std::uint64_t{1} << bits) - 1;
    const auto mask = static_cast<std::uint32_t>(
        trial % 3 == 0 ? (in_low_half >> bits / 2) * 0x10001 : in_low_half);
    // Halves, whole numbers, or records of which two fields are large but change slowly.
    std::vector<std::uint32_t> numbers(trial < 3 ? 250'000 : 1 + random.below(3000));
    for (std::uint32_t at = 0; at < numbers.size(); ++at) {
      const bool is_slow = trial % 3 == 2 && at % 3 > 0;
      numbers[at] =
          is_slow ? (at % 3 << 30) + at / 20 : static_cast<std::uint32_t>(random()) & mask;
    }
    const LargeVector<std::byte> narrowed = narrow(samplers::bytes_of(numbers));
    if (bits <= 8 && numbers.size() >= 1000) {
      EXPECT_LT(narrowed.size(), 2 * numbers.size());
    }
    std::vector<std::uint32_t> back(numbers.size(), 1);
    ASSERT_TRUE(widen(narrowed, samplers::bytes_of(back)));
    ASSERT_EQ(back, numbers);
    EXPECT_FALSE(widen(std::span(narrowed).first(narrowed.size() - 1), samplers::bytes_of(back)));
  }
}

}  // namespace
}  // namespace mgmoments::runs
