#include "mgmoments/samplers/statistics/diagnostics.hpp"

#include <gtest/gtest.h>

#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <functional>
#include <vector>

#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/statistics/mixing.hpp"

namespace mgmoments::samplers {
namespace {

/// A stationary AR(1) series of variance 1. Its autocorrelation time is (1 + phi) / (1 - phi).
class Autoregression {
 public:
  Autoregression(double phi, std::uint64_t chain) : phi_(phi), random_(1, chain, Purpose::kTest) {
    value_ = normal_(random_);
  }
  double next() { return value_ = phi_ * value_ + std::sqrt(1 - phi_ * phi_) * normal_(random_); }

 private:
  double phi_;
  RandomStream random_;
  boost::random::normal_distribution<double> normal_;
  double value_ = 0;
};

struct ChainSums {
  MeanWithError means;
  double mean_square = 0;
};

/// Every other chain is shifted by `gap`.
ChainSums sum_chains(double phi, int chains, int draws, double gap) {
  std::vector<double> means(chains);
  double squares = 0;
  for (int chain = 0; chain < chains; ++chain) {
    Autoregression series(phi, chain);
    for (int draw = 0; draw < draws; ++draw) {
      const double value = series.next() + gap * (chain % 2);
      means[chain] += value / draws;
      squares += value * value;
    }
  }
  return {mean_with_error(means), squares / chains / draws};
}

TEST(Diagnostics, MatchSumsWorkedByHand) {
  // Chains (0, 2) and (4, 6): within variance 2, variance of means 8, so R^2 = (1 + 8) / 2.
  const MeanWithError means = mean_with_error(std::vector{1.0, 5.0});
  EXPECT_EQ(means.mean, 3);
  EXPECT_EQ(means.variance, 4);
  EXPECT_DOUBLE_EQ(rhat(means, 14, 2, 2), std::sqrt(4.5));
  EXPECT_TRUE(std::isinf(rhat(means, 13, 2, 2)));  // each chain stuck at its mean
  EXPECT_EQ(rhat({3, 0}, 9, 2, 2), 1);
}

TEST(Diagnostics, RecoverTheAutocorrelationTimeSlow) {
  constexpr int kChains = 400;
  constexpr int kDraws = 600;
  for (const double phi : {0.0, 0.5, 0.8}) {
    const auto [means, mean_square] = sum_chains(phi, kChains, kDraws, 0);
    const double time = (1 + phi) / (1 - phi);
    const double tolerance = 4 * std::sqrt(2.0 / kChains);  // of a variance from that many values
    EXPECT_NEAR(autocorrelation_time(means, mean_square, kChains, kDraws) / time, 1, tolerance);
    EXPECT_NEAR(effective_samples(means, 1) * time / (kChains * kDraws), 1, tolerance);
    const double excess = std::pow(rhat(means, mean_square, kChains, kDraws), 2) - 1;
    EXPECT_NEAR(excess * kDraws, time - 1, tolerance * time);
  }
}

TEST(Diagnostics, RhatMeasuresAGapBetweenChains) {
  const auto [means, mean_square] = sum_chains(0, 64, 400, 2);
  EXPECT_NEAR(rhat(means, mean_square, 64, 400), std::sqrt(2.0), 0.03);
}

Mixing judge_series(double phi, const std::function<double(int chain, int draw)>& offset) {
  constexpr int kChains = 32;
  constexpr int kWindow = 25;
  std::vector<Autoregression> chains;
  chains.reserve(kChains);
  for (int chain = 0; chain < kChains; ++chain) chains.emplace_back(phi, chain);
  ProbeLog log(1, kChains);
  std::vector<double> probes(std::size_t{2} * kChains);
  for (int draw = 0; draw < 6 * kWindow; ++draw) {
    if (draw % kWindow == 0) log.next_window();
    for (int chain = 0; chain < kChains; ++chain) {
      probes[chain] = 1e9 + chains[chain].next() + offset(chain, draw);
    }
    log.add(probes);
  }
  return judge_mixing({&log, 1});
}

TEST(Mixing, SpacesDrawsByTheirCorrelation) {
  const auto nothing = [](int, int) { return 0.0; };
  // 0.2^3 and 0.5^6 are the first powers under 2%.
  EXPECT_EQ(judge_series(0.2, nothing).spacing, 3U);
  EXPECT_EQ(judge_series(0.5, nothing).spacing, 6U);
  // A faint part that never decays leaves successive draws nearly uncorrelated.
  EXPECT_GT(judge_series(0, [](int chain, int) { return chain % 2 * 0.6; }).spacing, 10U);
}

TEST(Mixing, PassesOnlyChainsThatAgreeAndHoldStill) {
  const auto none = [](int, int) { return 0.0; };
  EXPECT_TRUE(judge_series(0.5, none).mixed);
  EXPECT_FALSE(judge_series(0.99, none).mixed);
  EXPECT_FALSE(judge_series(0.5, [](int chain, int) { return 2.0 * (chain % 2); }).mixed);

  const Mixing drifting = judge_series(0.5, [](int, int draw) { return 0.01 * draw; });
  EXPECT_LT(drifting.max_rhat, kMostRhat);  // chains that drift together agree
  EXPECT_FALSE(drifting.mixed);
}

}  // namespace
}  // namespace mgmoments::samplers
