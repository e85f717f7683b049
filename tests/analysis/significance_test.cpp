#include "mgmoments/analysis/significance.hpp"

#include <gtest/gtest.h>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <thread>

#include "analysis/graphs.hpp"
#include "mgmoments/analysis/communities/search.hpp"
#include "mgmoments/analysis/planted.hpp"
#include "mgmoments/analysis/surprising_edges.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::analysis {
namespace {

/// More successes than this have a chance under 1e-4.
double most_successes(double trials, double chance) {
  return quantile(complement(boost::math::binomial(trials, chance), 1e-4));
}

std::vector<Network> null_networks(const GraphSpace& space, std::uint64_t count) {
  std::vector<Network> networks;
  const auto keep = [&](std::uint64_t, const Multigraph& graph) {
    networks.push_back(network_from_graph(graph));
  };
  runs::for_each_draw(space, {.count = count, .seed = 99}, samplers::builtin_samplers(),
                      {.in_order = keep});
  return networks;
}

Statistics statistics_of(const Network& network, const StatisticChoices& choices = {}) {
  return builtin_statistics(network.space, [&] { return builtin_null(network, "auto"); }, choices);
}

TEST(Significance, CountsTiesAndSkipsUndefinedDraws) {
  const StatisticTest test = compare_with_draws("x", 0.3, {0.1 + 0.2, 0, 0.1, std::nan(""), 0.2});
  EXPECT_EQ(test.defined, 4U);
  EXPECT_DOUBLE_EQ(test.mean, 0.15);
  EXPECT_DOUBLE_EQ(test.z, 0.15 / std::sqrt(0.05 / 3));
  EXPECT_DOUBLE_EQ(test.p_upper, 2.0 / 5);
  EXPECT_DOUBLE_EQ(test.p_lower, 1);
  EXPECT_DOUBLE_EQ(test.p_value, 4.0 / 5);
  EXPECT_DOUBLE_EQ(test.p_upper_se, std::sqrt(2.0 / 6 * 4 / 6 / 4));
  EXPECT_GT(test.p_lower_se, 0);

  EXPECT_DOUBLE_EQ(compare_with_draws("x", 9, {1, 2, 3}).p_upper, 1.0 / 4);
  EXPECT_TRUE(std::isnan(compare_with_draws("x", std::nan(""), {1, 2}).p_value));
  const StatisticTest constant = compare_with_draws("x", 0.1, {0.1, 0.1, 0.1});
  EXPECT_EQ(constant.sd, 0);
  EXPECT_TRUE(std::isnan(constant.z));
  EXPECT_EQ(constant.p_value, 1);
}

TEST(Significance, AgreesWithTheListOfAllGraphsSlow) {
  const std::vector<Multigraph> graphs = all_multigraphs({1, 2, 3, 4, 5, 7});
  const Network network = network_from_graph(graphs[graphs.size() / 3]);
  const Statistics statistics = statistics_of(network, {{}, Partition{0, 1, 0, 1, 0, 1}});
  constexpr std::uint64_t kDraws = 4000;
  const SignificanceAnalysis analysis =
      test_statistics(network, statistics, {.count = kDraws}, samplers::builtin_samplers());
  ASSERT_EQ(analysis.tests.size(), 6U);
  for (const StatisticTest& test : analysis.tests) {
    double mean = 0;
    double tail = 0;
    for (const Multigraph& graph : graphs) {
      const double value = statistics.at(test.name).compute(graph);
      mean += value / static_cast<double>(graphs.size());
      tail +=
          static_cast<double>(value > test.observed - 1e-9) / static_cast<double>(graphs.size());
    }
    EXPECT_NEAR(test.mean, mean, 4 * test.sd / std::sqrt(kDraws)) << test.name;
    EXPECT_NEAR(test.p_upper, tail,
                4 * std::sqrt(std::abs(tail * (1 - tail)) / kDraws) + 1.0 / kDraws)
        << test.name;
  }
}

TEST(Significance, OnlyOptimisingAgainKeepsModularityHonestSlow) {
  const Network planted = planted_partition({.nodes = 40, .groups = 4, .mean_degree = 12}).network;
  const auto upper_p = [](const Network& network, std::uint64_t seed) {
    const Partition fitted =
        find_communities(*network.graph, builtin_modularity(network, "omega1"), {}).best.groups;
    const SignificanceAnalysis analysis =
        test_statistics(network, statistics_of(network, {{"modularity"}, fitted}),
                        {.count = 19, .seed = seed}, samplers::builtin_samplers());
    return std::pair(analysis.tests[0].p_upper, analysis.tests[1].p_upper);
  };
  EXPECT_EQ(upper_p(planted, 1).first, 0.05);
  int optimised_again = 0;
  int held_fixed = 0;
  std::uint64_t seed = 0;
  for (const Network& network : null_networks(planted.space, 20)) {
    const auto [again, fixed] = upper_p(network, ++seed);
    optimised_again += static_cast<int>(again <= 0.05);
    held_fixed += static_cast<int>(fixed <= 0.05);
  }
  EXPECT_LE(optimised_again, most_successes(20, 0.05));
  EXPECT_GT(held_fixed, most_successes(20, 0.05));
}

TEST(Significance, CallersStatisticsRunOnTheirThreadAndMayThrow) {
  const Network network = random_network(12, 30, 2, 1);
  Statistics statistics = statistics_of(network, {{"distinct_edges"}, {}});
  const auto mine = [caller = std::this_thread::get_id()](const Multigraph& graph) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    return static_cast<double>(graph.edges().size());
  };
  statistics.add({"mine", mine, true});
  const auto run = [&] {
    return test_statistics(network, statistics, {.count = 200, .threads = 3},
                           samplers::builtin_samplers());
  };
  const SignificanceAnalysis analysis = run();
  EXPECT_EQ(analysis.tests[1].values, analysis.tests[0].values);
  EXPECT_GT(analysis.tests[1].sd, 0);

  statistics.add({"broken", [&](const Multigraph& graph) {
                    return graph == *network.graph ? 0.0 : throw std::domain_error("no");
                  }});
  EXPECT_THROW(run(), std::domain_error);
}

TEST(SurprisingEdges, GraphsFromTheNullYieldNoMoreDiscoveriesThanPromisedSlow) {
  const std::vector<Network> networks =
      null_networks(test::real_sequence("high-school-subset"), 200);
  // Under the null every discovery is false, so the rate is the chance of any at all.
  const auto graphs_with_discoveries = [&](const NullModel& null, std::size_t graphs) {
    return std::ranges::count_if(std::span(networks).first(graphs), [&](const Network& network) {
      return surprising_edges(network, null, {0.2, 1}).discoveries > 0;
    });
  };
  NullModel null = builtin_null(networks[0], "auto");
  EXPECT_LE(graphs_with_discoveries(null, 200), most_successes(200, 0.2));

  // Poisson tails, as stub matching would have them, fail the same check.
  null.estimate.law->upper_tail = [&](std::size_t a, std::size_t b, Degree weight) {
    return boost::math::gamma_p(static_cast<double>(weight), null.estimate.moments.omega(a, b));
  };
  EXPECT_GT(graphs_with_discoveries(null, 12), most_successes(12, 0.2));
}

}  // namespace
}  // namespace mgmoments::analysis
