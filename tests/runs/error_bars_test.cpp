#include <gmock/gmock.h>

#include <numeric>

#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/runs/run.hpp"
#include "runs/scores.hpp"
#include "support/fixtures.hpp"
#include "support/sampling.hpp"

namespace mgmoments::runs {
namespace {

using ::testing::AllOf;
using ::testing::Gt;
using ::testing::Lt;

/// From (degree, how many nodes have it).
Network network_of(std::initializer_list<std::pair<Degree, std::size_t>> classes,
                   Model model = kMultigraphs) {
  std::vector<Degree> degrees;
  for (const auto& [degree, size] : classes) degrees.insert(degrees.end(), size, degree);
  return network_from_degrees(degrees, model);
}

Result truth_of(const Network& network, const SampleOptions& options) {
  return sample(network, options, samplers::builtin_samplers());
}

bool is_calibrated(const test::Scores& scores) {
  return scores.root_mean_square() > 0.85 && scores.root_mean_square() < 1.2 &&
         scores.largest < test::kLargestScore;
}

Network with_hubs_and_leaves(Model model) {
  const Network undirected =
      model.is_simple() ? network_of({{1, 2}, {2, 4}, {3, 3}, {4, 2}, {5, 1}, {7, 1}, {9, 1}})
                        : network_of({{1, 2}, {2, 1}, {3, 3}, {4, 2}, {7, 1}, {14, 1}, {18, 1}});
  if (model.is_undirected()) return network_from_degrees(undirected.space.degrees(), model);
  // Two sides are harder to count.
  return network_from_degrees(
      GraphSpace({1, 1, 2, 2, 2, 3, 3, 3, 4, 6}, {1, 1, 1, 2, 3, 2, 3, 3, 6, 5}, model));
}

/// A directed graph with loops is sampled as a bipartite one.
std::vector<test::Claim> distinct_claims() {
  std::vector<test::Claim> claims = test::claims_of(samplers::builtin_samplers());
  std::erase_if(claims, [](const test::Claim& claim) {
    return claim.model.is_directed() && claim.model.has_loops();
  });
  return claims;
}

TEST(NearStar, MeetsItsExactCountsInFewDrawsSlow) {
  // Leaves fill up often, and parallel edges are not rare.
  const Network network = network_of({{1, 6}, {2, 6}, {3, 3}, {9, 2}, {37, 1}});
  const Moments exact = estimators::exact(network.space).moments;
  test::Scores scores;
  for (int seed = 1; seed <= 60; ++seed) {
    const Result result = truth_of(network, test::sampling("auto", {0.01, 0.05}, seed));
    // Plain means of these pairs, at a dozen to a cell, would need over 1,000 draws of each chain.
    ASSERT_LT(result.sampling->streams[0].draws, 200U);
    scores.add(result, exact);
  }
  EXPECT_TRUE(is_calibrated(scores)) << scores.root_mean_square() << " " << scores.largest;
}

class ErrorBars : public ::testing::TestWithParam<test::Claim> {};

TEST_P(ErrorBars, HoldOverManySeedsSlow) {
  // The hubs' pair and the leaves' pair give one score a seed, which sets the root mean square's
  // spread at 1 / sqrt(2 * 150) = 0.06 about 1.03.
  constexpr int kSeeds = 150;
  const Model model = GetParam().model;
  const Network network = with_hubs_and_leaves(model);
  const Moments exact = estimators::exact(network.space).moments;
  // The first two nodes are leaves, and the last two are hubs, on either side.
  const GraphSpace& space = network.space;
  const auto [hub, other_hub] = space.cell_of(space.row_count() - 1, space.node_count() - 2);
  const auto [leaf, other_leaf] = space.cell_of(0, space.first_column() + 1);
  std::array<test::Scores, 3> by_moment;
  test::Scores hubs;
  test::Scores leaves;
  test::Scores overconfident;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    SampleOptions options = test::sampling(GetParam().sampler, {0.05, 0.2}, seed);
    options.chains = kLeastChains;
    const Result result = truth_of(network, options);
    for (std::size_t moment = 0; moment < by_moment.size(); ++moment) {
      by_moment[moment].add(result, kMomentFields[moment].matrix, exact);
    }
    const ClassMatrix& omega = result.moments.omega;
    const ClassMatrix& error = result.sampling->standard_errors.omega;
    hubs.add(omega(hub, other_hub), error(hub, other_hub), exact.omega(hub, other_hub));
    leaves.add(omega(leaf, other_leaf), error(leaf, other_leaf), exact.omega(leaf, other_leaf));
    overconfident.add(omega(hub, other_leaf), 0.6 * error(hub, other_leaf),
                      exact.omega(hub, other_leaf));
  }
  for (const test::Scores& scores : {by_moment[0], by_moment[1], by_moment[2], hubs, leaves}) {
    EXPECT_TRUE(is_calibrated(scores)) << scores.root_mean_square() << " " << scores.largest;
  }
  for (const test::Scores& scores : {hubs, leaves}) {
    EXPECT_LT(std::abs(scores.sum), 4 * std::sqrt(scores.count));  // no drift
  }
  EXPECT_FALSE(is_calibrated(overconfident));  // the planted fault
}

TEST(GroundTruth, HoldsFromAnExtremeStartSlow) {
  // All chains share one start, where the hubs are joined by all their edges or by none.
  const Network network = network_of({{2, 20}, {6, 2}, {16, 2}});
  const Moments exact = estimators::exact(network.space).moments;
  std::vector<Edge> matching;
  for (NodeId node = 0; node < 24; node += 2) {
    matching.push_back({node, node + 1, network.space.degrees()[node]});
  }
  std::vector<Edge> hubs_apart{{20, 22, 6}, {21, 23, 6}};
  for (NodeId node = 0; node < 10; ++node) hubs_apart.push_back({node, 22 + node % 2, 2});
  for (NodeId node = 10; node < 20; node += 2) hubs_apart.push_back({node, node + 1, 2});

  for (const std::vector<Edge>& start : {matching, hubs_apart}) {
    for (const char* sampler : {"swap", "lanes", "sparse"}) {
      runs::Run run(network, test::sampling(sampler, {0.01, 0.03}), samplers::builtin_samplers(),
                    [&](std::uint64_t) { return start; });
      while (!run.finished()) run.step();
      test::Scores scores;
      scores.add(run.result(), exact);
      EXPECT_LT(scores.largest, test::kLargestScore) << sampler;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Samplers, ErrorBars, ::testing::ValuesIn(distinct_claims()),
                         [](const auto& instance) { return instance.param.name(); });

TEST(GroundTruth, OfThePapersDataMeetsTheReferenceSlow) {
  const Result result =
      truth_of(network_from_degrees(test::real_sequence("high-school-subset").degrees()), {});
  EXPECT_TRUE(result.converged);
  EXPECT_LE(result.sampling->accuracy.mean_error, 0.001);
  EXPECT_LE(result.sampling->accuracy.max_error, 0.01);
  const auto [moments, errors] = test::high_school_reference();
  test::Scores scores;
  scores.add(result, &Moments::omega, moments, &errors);
  EXPECT_TRUE(is_calibrated(scores)) << scores.root_mean_square() << " " << scores.largest;
}

TEST(GroundTruth, OfEverySamplerAgreesWithSwapSlow) {
  // Beyond counting: sixty nodes, with hubs, a heavy corner and a fringe.
  std::vector<Degree> degrees(60);
  for (const Model& model : {kMultigraphs, kSimpleGraphs}) {
    for (int node = 0; node < 60; ++node)
      degrees[node] = 2 + (model.is_simple() ? 40 : 70) / (1 + node);
    degrees[0] += std::accumulate(degrees.begin(), degrees.end(), Degree{0}) % 2;
    const Network network = network_from_degrees(degrees, model);
    const Result plain = truth_of(network, test::sampling("swap", {0.003, 0.02}));
    for (const test::Claim& claim : test::claims_of(samplers::builtin_samplers())) {
      if (claim.model != model) continue;
      test::Scores scores;
      scores.add(truth_of(network, test::sampling(claim.sampler, {0.003, 0.02}, 2)), plain.moments,
                 &plain.sampling->standard_errors);
      EXPECT_LT(scores.largest, test::kLargestScore) << claim;
    }
  }
}

TEST(GroundTruth, OfPolblogsMeetsTheReferenceSlow) {
  const Network network =
      network_from_degrees(test::real_sequence("polblogs").degrees(), kSimpleGraphs);
  const auto [moments, errors] =
      test::omega_reference("polblogs", test::real_sequence("polblogs", kSimpleGraphs));
  for (const char* sampler : {"rewire", "curveball"}) {
    const Result result = truth_of(network, test::sampling(sampler, {}));
    EXPECT_TRUE(result.converged);
    test::Scores all;
    test::Scores hubs;
    test::Scores rare;
    network.space.pairs().for_each([&](std::size_t a, std::size_t b) {
      const double truth = moments.omega(a, b);
      for (test::Scores* scores : {&all, truth > 0.4 ? &hubs : truth < 0.002 ? &rare : nullptr}) {
        if (scores == nullptr) continue;
        scores->add(result.moments.omega(a, b), result.sampling->standard_errors.omega(a, b), truth,
                    errors.omega(a, b));
      }
    });
    for (const test::Scores& scores : {all, hubs, rare}) {
      EXPECT_TRUE(is_calibrated(scores)) << sampler << ": " << scores.root_mean_square() << " "
                                         << scores.largest << " of " << scores.count;
    }
  }
}

TEST(GroundTruth, OfRealMarginsMeetsTheReferencesSlow) {
  for (const auto& [name, law] : {std::pair("macaque", Law::kSimple),
                                  {"senate108", Law::kSimple},
                                  {"memmott1999", Law::kMultigraph},
                                  {"enron", Law::kMultigraph}}) {
    const GraphSpace space = test::real_margins(name, law);
    const auto [moments, errors] = test::omega_reference(name, space);
    for (const auto& [sampler, model] : test::claims_of(samplers::builtin_samplers())) {
      if (model != space.model() || sampler == "swap") continue;
      const Accuracy accuracy{law == Law::kSimple ? 0.002 : 0.005, 0.05};
      const Result result =
          truth_of(network_from_degrees(space), test::sampling(sampler, accuracy));
      EXPECT_TRUE(result.converged);
      test::Scores scores;
      scores.add(result, &Moments::omega, moments, &errors);
      EXPECT_TRUE(is_calibrated(scores)) << name << " by " << sampler << ": "
                                         << scores.root_mean_square() << " " << scores.largest;
    }
  }
}

TEST(GroundTruth, HoldsAtHugeDegreesSlow) {
  for (const Network& network :
       {network_of({{2, 2}, {70000, 2}}), network_of({{2, 2}, {kMaxDegree, 2}}),
        network_of({{65535, 4}}), network_of({{kMaxDegree - 1, 2}, {kMaxDegree, 2}})}) {
    for (const char* sampler : {"lanes", "sparse"}) {
      test::Scores scores;
      scores.add(truth_of(network, test::sampling(sampler, {0.01, 0.01})),
                 estimators::exact(network.space).moments);
      EXPECT_LT(scores.largest, test::kLargestScore) << sampler << network.space.max_degree();
    }
  }
}

TEST(GroundTruth, HoldsOnANearStarWithAHeavyFringeSlow) {
  const Network network = network_of({{4, 20}, {5, 20}, {150, 1}});
  test::Scores scores;
  scores.add(truth_of(network, test::sampling("sparse", {0.002, 0.01})),
             estimators::exact(network.space).moments);
  EXPECT_LT(scores.largest, test::kLargestScore);
}

TEST(GroundTruth, GivesSigmaOfAHubsNarrowEntryAsWellAsPlainDrawsWould) {
  // The hubs' entries are about 1,000 and vary by 13, so the fit's variance is 6,000 times too
  // large.
  const Network network =
      network_of({{13, 15}, {26, 14}, {39, 20}, {52, 16}, {1517, 1}, {1809, 1}, {1881, 1}});
  SampleOptions options = test::sampling("lanes", {});
  options.draws = 20;
  const Result result = truth_of(network, options);
  const double graphs = 20.0 * static_cast<double>(result.sampling->streams[0].chains);
  // Independent normal draws give 1 / sqrt(2 graphs). Twice that allows an autocorrelation time
  // of 4.
  for (const auto& [a, b] : {std::pair{6, 5}, {6, 4}, {5, 4}}) {
    EXPECT_LT(result.sampling->standard_errors.sigma(a, b),
              2 * result.moments.sigma(a, b) / std::sqrt(2 * graphs));
  }
}

TEST(GroundTruth, NeverCallsAnUnseenPairZeroSlow) {
  // One edge avoids the hub, and each of the 1002 * 1001 / 2 pairs is as likely to have it.
  const Network network = network_of({{1, 2}, {2, 1000}, {2000, 1}});
  for (const char* sampler : {"swap", "auto"}) {
    SampleOptions options = test::sampling(sampler, {});
    options.draws = sampler == std::string("swap") ? 20 : 300;
    const Result result = truth_of(network, options);
    const double omega = result.moments.omega(0, 0);
    const double error = result.sampling->standard_errors.omega(0, 0);
    EXPECT_NEAR(omega, 2.0 / (1002 * 1001), 4 * error);
    if (result.method == "swap") {
      EXPECT_EQ(omega, 0);
      EXPECT_FALSE(result.converged);
    } else {
      EXPECT_THAT(error / omega, AllOf(Gt(0), Lt(0.5)));
    }
  }
}

TEST(GroundTruth, HasAnErrorOfZeroOnlyWhereTheDegreesFixIt) {
  SampleOptions options;
  options.draws = 50;
  const Result regular = truth_of(network_of({{2, 4}}), options);
  EXPECT_DOUBLE_EQ(regular.moments.omega(0, 0), 2.0 / 3);
  EXPECT_EQ(regular.sampling->standard_errors.omega(0, 0), 0);
  EXPECT_GT(regular.sampling->standard_errors.chi(0, 0), 0);

  // No draw lacks an edge between these nodes, though some graphs do.
  const Result heavy = truth_of(network_of({{kMaxDegree, 4}}), options);
  EXPECT_EQ(heavy.moments.chi(0, 0), 1);
  EXPECT_GT(heavy.sampling->standard_errors.chi(0, 0), 0);
}

TEST(GroundTruth, IsNotConvergedWhileTheChainsDisagree) {
  // The classic chain moves these entries by one at a time, and they range over thousands.
  const Network network = network_of({{3000, 3}, {3002, 2}});
  runs::Run run(network, test::sampling("swap", {1, 1}), samplers::builtin_samplers());
  while (run.total_draws() < 20) run.step(20);
  EXPECT_TRUE(run.warming_up());
  const Result result = run.result();
  EXPECT_LT(result.sampling->accuracy.max_error, 1);
  EXPECT_FALSE(result.converged);
}

TEST(GroundTruth, IsRefusedAtOnceIfItCannotFitInMemory) {
  SampleOptions options;
  options.chains = 1'000'000;  // of 16 MB each
  EXPECT_THAT([&] { truth_of(network_of({{4000, 4000}}), options); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("this process may use")));
}

TEST(GroundTruth, HasTheSameBitsOnEveryInstructionSet) {
  // The second has sums past 2^53, which round.
  for (const Network& network : {network_of({{1, 30}, {4, 10}, {30, 4}, {90, 3}}),
                                 network_of({{5, 2}, {300'000'000, 3}, {kMaxDegree, 2}})}) {
    SampleOptions options = test::sampling("lanes", {});
    options.draws = 10;
    options.chains = 64;
    const Result native = truth_of(network, options);
    test::on_every_target([&](const char* target) {
      EXPECT_TRUE(test::same_bits(truth_of(network, options), native)) << target;
    });
  }
}

}  // namespace
}  // namespace mgmoments::runs
