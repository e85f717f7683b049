#include "mgmoments/runs/draws.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <boost/math/distributions/chi_squared.hpp>
#include <cmath>
#include <map>
#include <numeric>

#include "mgmoments/runs/setup.hpp"
#include "support/all_graphs.hpp"
#include "support/fixtures.hpp"
#include "support/sampling.hpp"

namespace mgmoments::runs {
namespace {

std::vector<Multigraph> collect_draws(const GraphSpace& space, const DrawOptions& options) {
  std::vector<Multigraph> graphs;
  const auto keep = [&](std::uint64_t index, const Multigraph& graph) {
    EXPECT_EQ(index, graphs.size());
    graphs.push_back(graph);
  };
  for_each_draw(space, options, samplers::builtin_samplers(), {.in_order = keep});
  return graphs;
}

/// Pearson's test that `outcomes` fall evenly on `cells` cells.
template <typename Outcome>
double evenness_p_value(const std::vector<Outcome>& outcomes, double cells) {
  std::map<Outcome, double> counts;
  for (const Outcome& outcome : outcomes) ++counts[outcome];
  const auto total = static_cast<double>(outcomes.size());
  double statistic = -total;
  for (const auto& [outcome, count] : counts) statistic += count * count * cells / total;
  return cdf(complement(boost::math::chi_squared(cells - 1), std::max(statistic, 0.0)));
}

TEST(Draws, SuccessiveDrawsOfAChainAreUniformAndIndependentSlow) {
  for (const auto& [sampler, model] : test::claims_of(samplers::builtin_samplers())) {
    if (model != kMultigraphs && model != kSimpleGraphs) continue;
    const GraphSpace space({2, 2, 2, 2, 2}, model);
    const double count = model.is_simple() ? 12 : 22;
    std::vector<std::vector<Edge>> graphs;
    const auto keep = [&](std::uint64_t, const Multigraph& graph) {
      graphs.push_back(graph.edges());
    };
    const DrawRecord record = for_each_draw(space, {12'000, sampler, 1, 1},
                                            samplers::builtin_samplers(), {.in_order = keep});
    std::vector<std::pair<std::vector<Edge>, std::vector<Edge>>> steps;
    for (std::size_t index = 0; index + record.chains < graphs.size(); ++index) {
      if (index / record.chains % 2 == 0) {
        steps.emplace_back(graphs[index], graphs[index + record.chains]);
      }
    }
    EXPECT_GT(evenness_p_value(graphs, count), 1e-4) << sampler;
    EXPECT_GT(evenness_p_value(steps, count * count), 1e-4) << sampler;
    // The same test sees a chain that stands still one time in twenty.
    for (std::size_t index = 0; index < steps.size(); index += 20) {
      steps[index].second = steps[index].first;
    }
    EXPECT_LT(evenness_p_value(steps, count * count), 1e-4) << sampler;
  }
}

TEST(Draws, TheSlowestEntryOfThePapersDataIsRightAndUncorrelatedSlow) {
  const GraphSpace space = test::real_sequence("high-school-subset");
  const std::size_t top = space.class_count() - 1;
  constexpr std::size_t kDraws = 640;
  std::vector<double> weights(kDraws);
  std::atomic<int> with_other_degrees = 0;
  const auto measure = [&](std::uint64_t index, const Multigraph& graph) {
    if (graph.degrees() != space.degrees()) ++with_other_degrees;
    for (const Edge& edge : graph.edges()) {
      if (space.class_of(edge.source) + space.class_of(edge.target) == 2 * top - 1) {
        weights[index] = static_cast<double>(edge.weight);
      }
    }
  };
  const DrawRecord record =
      for_each_draw(space, {.count = kDraws}, samplers::builtin_samplers(), {measure});
  EXPECT_EQ(with_other_degrees, 0);
  const Moments reference = test::high_school_reference().moments;
  for (double& weight : weights) {
    weight = (weight - reference.omega(top, top - 1)) / reference.sigma(top, top - 1);
  }
  EXPECT_LT(std::abs(std::reduce(weights.begin(), weights.end())), 4 * std::sqrt(kDraws));
  const auto chains = static_cast<std::ptrdiff_t>(record.chains);
  EXPECT_LT(std::inner_product(weights.begin() + chains, weights.end(), weights.begin(), 0.0),
            4 * std::sqrt(kDraws - record.chains));
}

TEST(Draws, DependOnTheSeedAloneAndExtendEachOther) {
  const GraphSpace space({1, 2, 2, 0, 3, 4, 5, 7, 9, 11, 14});
  const std::vector<Multigraph> graphs = collect_draws(space, {150, "auto", 1, 1});
  EXPECT_EQ(collect_draws(space, {150, "auto", 1, 3}), graphs);
  EXPECT_NE(collect_draws(space, {150, "auto", 2, 1}), graphs);
  EXPECT_EQ(collect_draws(space, {5, "auto", 1, 2}),
            std::vector(graphs.begin(), graphs.begin() + 5));
}

TEST(Draws, AFewComeFromThePilotsAloneAndBeginALongerRunSlow) {
  const GraphSpace space(std::vector<Degree>(1400, 3), kSimpleGraphs);
  EXPECT_EQ(for_each_draw(space, {.count = 2}, samplers::builtin_samplers(), {}).chains, 8U);
  const std::vector<Multigraph> graphs = collect_draws(space, {110, "auto", 1, 1});
  for (const std::ptrdiff_t count : {2, 11, 80}) {
    EXPECT_EQ(collect_draws(space, {static_cast<std::uint64_t>(count), "auto", 1, 3}),
              std::vector(graphs.begin(), graphs.begin() + count));
  }
  // Two independent graphs share about 4.5 edges, and a chain's offspring no more with it or with
  // each other. A correlation of 2% would add 42.
  for (const auto& [first, second] : {std::pair(0, 8), {8, 16}, {72, 104}}) {
    std::vector<Edge> shared;
    std::ranges::set_intersection(graphs[first].edges(), graphs[second].edges(),
                                  std::back_inserter(shared));
    EXPECT_LT(shared.size(), 47U);
  }
}

TEST(Draws, ArePlannedForAnyNumberOfDistinctDegreesSlow) {
  const auto problem_of = [](Degree classes, Use use) {
    std::vector<Degree> degrees(classes);
    std::iota(degrees.begin(), degrees.end(), 1);
    SampleOptions options;
    options.sampler = "sparse";
    return runs::Setup(GraphSpace(degrees), options, samplers::builtin_samplers(), use).problem;
  };
  const auto exact = problem_of(800, Use::kTruth);
  const auto binned = problem_of(800, Use::kDraws);
  for (std::size_t a = 0; a < exact->class_count(); ++a) {
    EXPECT_NEAR(binned->rows[a].neighbours / exact->rows[a].neighbours, 1, 1.0 / 32);
  }
  EXPECT_EQ(problem_of(10'004, Use::kDraws)->class_count(), 10'004U);
}

TEST(Draws, ASingleGraphIsDrawnEveryTime) {
  EXPECT_EQ(collect_draws(GraphSpace({3, 0, 1, 2}), {.count = 3}),
            std::vector(3, Multigraph(4, {{0, 2, 1}, {0, 3, 2}})));
  EXPECT_EQ(collect_draws(GraphSpace({1, 3, 0, 2, 2}, kSimpleGraphs), {.count = 2}),
            std::vector(2, Multigraph(5, {{0, 1, 1}, {1, 3, 1}, {1, 4, 1}, {3, 4, 1}})));
}

TEST(Draws, OfEveryModelLieOnTheInputsNodesAndExtendEachOtherSlow) {
  const std::vector<Degree> rows{2, 0, 4, 1, 3, 2, 2};
  for (const auto& [sampler, model] : test::claims_of(samplers::builtin_samplers())) {
    std::vector<GraphSpace> spaces{
        {rows, model.is_undirected() ? rows : std::vector<Degree>{3, 1, 0, 2, 2, 4, 2}, model}};
    if (model.is_bipartite()) spaces.push_back({rows, {5, 2, 4, 3}, model});
    for (const GraphSpace& space : spaces) {
      const std::vector<Multigraph> graphs = collect_draws(space, {400, sampler, 1, 1});
      for (const Multigraph& graph : graphs) {
        ASSERT_EQ(space_of(graph, model, space.row_count()), space) << sampler;
        ASSERT_EQ(Multigraph(space.node_count(), graph.edges(), model), graph) << sampler;
      }
      EXPECT_EQ(collect_draws(space, {333, sampler, 1, 3}),
                std::vector(graphs.begin(), graphs.begin() + 333));
    }
  }
}

TEST(Draws, OfStubsWithAClosedFormAreExactAndNeedNoChainSlow) {
  for (const Model& model : kModels) {
    if (!model.is_stubs() || !(model.has_loops() || model.is_bipartite())) continue;
    const GraphSpace space({1, 3, 2}, {1, 3, 2}, model);
    constexpr std::uint64_t kDraws = 20'000;
    std::map<std::vector<Edge>, double> seen;
    const auto count = [&](std::uint64_t, const Multigraph& graph) { ++seen[graph.edges()]; };
    const DrawRecord record =
        for_each_draw(space, {.count = kDraws}, samplers::builtin_samplers(), {.in_order = count});
    EXPECT_EQ(record.chains, 0U);
    const auto graphs = test::all_graphs(space);
    double all_odds = 0;
    for (const auto& graph : graphs) all_odds += test::graph_odds(graph, model);
    double chi_square = -double{kDraws};
    for (const auto& graph : graphs) {
      chi_square +=
          seen[graph] * seen[graph] * all_odds / (kDraws * test::graph_odds(graph, model));
    }
    EXPECT_EQ(seen.size(), graphs.size());
    EXPECT_LT(chi_square, test::chi_square_limit(static_cast<double>(graphs.size() - 1)));
  }
}

TEST(Draws, ReverseATriangleThatIsInEveryGraphSlow) {
  // Three nodes point at all the others, which could never point back.
  std::vector<Degree> out(60, 2);
  std::vector<Degree> in(60, 5);
  std::fill_n(out.begin(), 3, 58);
  std::fill_n(in.begin(), 3, 1);
  const GraphSpace space(out, in, {Shape::kDirected, Law::kSimple});
  for (const char* sampler : {"rewire", "curveball"}) {
    double forward = 0;
    for (const Multigraph& graph : collect_draws(space, {400, sampler, 1, 1})) {
      forward += graph.edges().front().target == 1 ? 1 : 0;
    }
    EXPECT_NEAR(forward, 200, 4.9 * 10) << sampler;
  }
}

TEST(Draws, EndWhenTheVisitorHasEnough) {
  std::uint64_t visited = 0;
  const DrawVisitor visitor{.in_order = [&](std::uint64_t, const Multigraph&) { ++visited; },
                            .enough = [](std::uint64_t index) { return index == 76; }};
  EXPECT_EQ(for_each_draw(GraphSpace({2, 2, 2, 2}), {.count = kMaxDraws},
                          samplers::builtin_samplers(), visitor)
                .count,
            77U);
  EXPECT_EQ(visited, 77U);
}

TEST(Draws, RefuseBadOptionsAndStopWhenAsked) {
  const GraphSpace space({2, 2, 2, 2});
  EXPECT_THROW(collect_draws(space, {.count = 0}), InputError);
  EXPECT_THROW(collect_draws(space, {.sampler = "none"}), InputError);
  bool drawn = false;
  Monitor monitor;
  monitor.stop_requested = [&] { return drawn; };
  const auto see = [&](std::uint64_t, const Multigraph&) { drawn = true; };
  EXPECT_THROW(for_each_draw(space, {.count = kMaxDraws}, samplers::builtin_samplers(),
                             {.in_order = see}, monitor),
               Interrupted);
}

}  // namespace
}  // namespace mgmoments::runs
