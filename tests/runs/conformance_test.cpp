#include <gtest/gtest.h>

#include <limits>
#include <map>
#include <set>

#include "mgmoments/core/random.hpp"
#include "mgmoments/runs/run.hpp"
#include "mgmoments/samplers/sparse/sparse.hpp"
#include "mgmoments/samplers/starts.hpp"
#include "mgmoments/samplers/swap/swap.hpp"
#include "runs/scores.hpp"
#include "support/all_graphs.hpp"
#include "support/fixtures.hpp"
#include "support/sampling.hpp"

namespace mgmoments::runs {
namespace {

using samplers::Problem;

/// The planted fault: the classic chain, but a rejected proposal does not count as a step.
class ImpatientChain final : public samplers::Block {
 public:
  ImpatientChain(const Problem& problem, const RandomStream& random, const std::vector<Edge>& start)
      : problem_(problem), random_(random), weights_(problem.node_count()) {
    for (const auto& [i, j, weight] : start) {
      weights_(i, j) += weight;
      for (Degree copy = 0; copy < weight; ++copy) ends_.insert(ends_.end(), {i, j});
    }
  }

  void advance() override {
    // A chain that always moves can be periodic, so the number of its moves varies.
    for (std::uint64_t moves = 4 + random_.below(4); moves > 0;) {
      const std::size_t first = random_.below(ends_.size());
      const std::size_t second = random_.below(ends_.size());
      const auto [i, k, j, l] =
          std::array{ends_[first], ends_[first ^ 1], ends_[second], ends_[second ^ 1]};
      if (i == j || i == l || k == j || k == l) continue;
      if (problem_.space.model().is_simple() && weights_(i, j) + weights_(k, l) > 0) continue;
      const auto draw = static_cast<Degree>(random_.below(weights_(i, k) * weights_(j, l)));
      if (draw >= (weights_(i, j) + 1) * (weights_(k, l) + 1)) continue;
      ++weights_(i, j);
      ++weights_(k, l);
      --weights_(i, k);
      --weights_(j, l);
      std::swap(ends_[first ^ 1], ends_[second]);
      --moves;
    }
  }

  std::vector<std::span<std::byte>> state() override { return {}; }

  std::vector<Edge> edges(std::size_t /*chain*/) const override {
    std::vector<Edge> each;
    for (std::size_t end = 0; end < ends_.size(); end += 2)
      each.push_back({ends_[end], ends_[end + 1], 1});
    return Multigraph(problem_.node_count(), each).edges();
  }

 private:
  const Problem& problem_;
  RandomStream random_;
  PairTable<Degree> weights_;
  std::vector<NodeId> ends_;
};

/// Tiny graphs would be all core, so `sparse` also runs with fringes of every size.
samplers::Registry conforming_samplers() {
  samplers::Registry registry = samplers::builtin_samplers();
  for (const std::size_t fringe_classes : {1, 2, 3, 99}) {
    registry.add({"sparse_fringe_" + std::to_string(fringe_classes),
                  "",
                  1,
                  {},
                  [fringe_classes](const Problem& problem) {
                    return plan_sparse(problem, std::min(fringe_classes, problem.class_count()));
                  }});
  }
  return registry;
}

double largest_score(const samplers::Registry& registry, const std::string& sampler,
                     const test::ExactCase& exact) {
  const Result result =
      sample(network_from_degrees(exact.space), test::sampling(sampler, {0.006, 0.02}), registry);
  EXPECT_TRUE(result.converged);
  test::Scores scores;
  scores.add(result, exact.moments);
  return scores.largest;
}

/// The chi-square of how often each graph is drawn, as a share of its limit.
double frequency_misfit(const samplers::Registry& registry, const std::string& sampler,
                        const GraphSpace& space) {
  const Network network = network_from_degrees(space);
  runs::Run run(network, test::sampling(sampler, {}), registry);
  const GraphSpace& ranked = run.setup().problem->space;
  while (run.warming_up() && run.total_draws() < 20'000) run.step();
  // Chains that start on two sides of a gap never agree.
  if (run.warming_up()) return std::numeric_limits<double>::infinity();

  struct Frequency {
    double odds = 0;
    double seen = 0;
  };
  std::map<std::vector<Edge>, Frequency> graphs;
  double all_odds = 0;
  for (const std::vector<Edge>& graph : test::all_graphs(ranked)) {
    all_odds += graphs[graph].odds = test::graph_odds(graph, ranked.model());
  }
  const std::size_t listed = graphs.size();
  double draws = 0;
  while (draws < 4000 + 20 * static_cast<double>(listed)) {
    run.ensemble().advance({.draws = static_cast<std::uint64_t>(3 * run.autocorrelation_time())});
    for (std::size_t chain = 0; chain < run.setup().chains; ++chain, ++draws) {
      const std::size_t per_block = run.setup().tally.chains;
      const auto edges = run.ensemble().block(chain / per_block).edges(chain % per_block);
      ++graphs[Multigraph(ranked.node_count(), edges, ranked.model()).edges()].seen;
    }
  }
  EXPECT_EQ(graphs.size(), listed);
  // Graphs too rare for Pearson's test are counted with those that follow them.
  double chi_square = 0;
  double cells = 0;
  Frequency pooled;
  for (const auto& [graph, frequency] : graphs) {
    pooled = {pooled.odds + frequency.odds, pooled.seen + frequency.seen};
    const double expected = draws * pooled.odds / all_odds;
    if (expected < 10) continue;
    chi_square += (pooled.seen - expected) * (pooled.seen - expected) / expected;
    cells += 1;
    pooled = {};
  }
  return chi_square / test::chi_square_limit(cells - 1);
}

std::string text_of(const GraphSpace& space) {
  return ::testing::PrintToString(std::pair(space.row_degrees(), space.column_degrees()));
}

class Conformance : public ::testing::TestWithParam<test::Claim> {};

TEST_P(Conformance, MeetsEveryExactCaseSlow) {
  for (const test::ExactCase& exact : test::exact_cases(GetParam().model)) {
    EXPECT_LT(largest_score(conforming_samplers(), GetParam().sampler, exact), test::kLargestScore)
        << text_of(exact.space);
  }
}

TEST_P(Conformance, DrawsEveryGraphAsOftenAsItsLawSaysSlow) {
  const auto& [sampler, model] = GetParam();
  std::vector<GraphSpace> spaces;
  const auto add = [&, &law = model](const std::vector<std::vector<Degree>>& sequences) {
    for (const std::vector<Degree>& degrees : sequences) spaces.emplace_back(degrees, degrees, law);
  };
  add({{1, 1, 1, 1}, {2, 2, 2, 2}});
  if (model.is_undirected()) add({{1, 2, 2, 3, 3, 3}});
  // Two triangles allow more swaps than a ring, and only a triangle trades for three loops.
  if (model.is_undirected() && model.is_simple()) add({{2, 2, 2, 2, 2, 2}});
  if (model.is_undirected() && model.has_loops()) add({{3, 3, 3, 3}, {4, 4, 4, 4, 4}});
  if (model.is_undirected() && !model.is_simple()) {
    add({{2, 2, 5, 5}, {1, 2, 3, 4, 6}, {2, 3, 3, 4, 4}});
  }
  // Heavy enough for long steps, without which a chain would take minutes.
  if (!model.is_simple() && sampler != "swap") {
    if (model.has_loops() || model.is_bipartite()) add({{90, 70}});
    if (model.is_directed() && !model.has_loops()) add({{90, 70, 60}});
    if (model.is_undirected() && !model.has_loops()) add({{5, 60, 61, 90}});
  }
  for (const test::ExactCase& exact : test::exact_cases(model)) {
    if (model != kMultigraphs && exact.graphs > 1) spaces.push_back(exact.space);
  }
  for (const GraphSpace& space : spaces) {
    if (test::all_graphs(space).size() > 1000 && model != kSimpleGraphs) continue;
    EXPECT_LT(frequency_misfit(conforming_samplers(), sampler, space), 1) << text_of(space);
  }
}

TEST_P(Conformance, GivesTheSameBitsOnAnyThreadsAndAfterARestore) {
  const Model model = GetParam().model;
  const std::vector<Degree> rows = model.is_simple()
                                       ? std::vector<Degree>{0, 7, 1, 2, 2, 3, 4, 5, 3, 6, 5}
                                       : std::vector<Degree>{0, 9, 1, 2, 2, 3, 4, 5, 7, 11, 14};
  const Network network = network_from_degrees(GraphSpace(
      rows, model.is_undirected() ? rows : std::vector(rows.rbegin(), rows.rend()), model));
  SampleOptions options = test::sampling(GetParam().sampler, {});
  options.draws = 5;
  options.chains = kLeastChains;
  options.threads = 1;
  const Result whole = sample(network, options, conforming_samplers());

  // Each leg runs on another number of threads, and asks for a result on the way.
  std::map<std::string, std::vector<std::byte>, std::less<>> saved;
  const std::uint64_t all_draws = whole.sampling->streams[0].warm_up_draws + *options.draws;
  for (const std::uint64_t stop : {std::uint64_t{3}, all_draws - 5, all_draws - 2, all_draws}) {
    options.threads = options.threads % 3 + 1;
    runs::Run run(network, options, conforming_samplers());
    if (!saved.empty()) {
      run.restore([&](auto name, auto bytes) {
        std::ranges::copy(saved.find(name)->second, bytes.begin());
      });
    }
    while (run.total_draws() < stop) run.step(stop);
    const Result result = run.result();
    run.save([&](auto name, auto bytes) {
      saved[std::string(name)].assign(bytes.begin(), bytes.end());
    });
    EXPECT_EQ(test::same_bits(result, whole), stop == all_draws);
  }
}

TEST(Rewire, JoinsANodeToEveryOtherEquallyOftenSlow) {
  // Enough edges to be moved in runs, with some left over. Pooling would hide a fault here.
  constexpr NodeId kNodes = 2 * 1027;
  constexpr int kDraws = 600;
  const Problem problem =
      test::problem_of(GraphSpace(std::vector<Degree>(kNodes, 1), kSimpleGraphs));
  const auto plan = samplers::builtin_samplers().at("rewire").plan(problem);
  const auto block = plan->make_block(
      1, 0, [&](std::uint64_t chain) { return dispersed_start(problem, 1, chain); });
  std::vector<double> by_distance(kNodes / 2 + 1);
  for (int draw = -10; draw < kDraws; ++draw) {
    block->advance();
    block->advance();
    if (draw < 0) continue;
    for (const auto& [i, j, weight] : block->edges(0)) {
      const NodeId distance = i > j ? i - j : j - i;
      ++by_distance[std::min(distance, kNodes - distance)];
    }
  }
  const double expected = kDraws * (kNodes / 2.0) * 2 / (kNodes - 1);
  double chi_square = 0;
  for (NodeId distance = 1; distance < kNodes / 2; ++distance) {
    chi_square +=
        (by_distance[distance] - expected) * (by_distance[distance] - expected) / expected;
  }
  EXPECT_LT(chi_square, test::chi_square_limit(kNodes / 2.0 - 1));
}

INSTANTIATE_TEST_SUITE_P(Samplers, Conformance,
                         ::testing::ValuesIn(test::claims_of(conforming_samplers())),
                         [](const auto& instance) { return instance.param.name(); });

TEST(PlantedFault, AChainThatSkipsRejectedMovesDoesNotConformSlow) {
  samplers::Registry registry("sampler");
  registry.add({"impatient",
                "",
                1,
                {},
                [](const Problem& problem) {
                  return std::make_unique<samplers::SingleChainPlan<ImpatientChain>>(
                      problem, samplers::Design{});
                },
                {kMultigraphs, kSimpleGraphs}});
  EXPECT_GT(largest_score(registry, "impatient", test::exact_cases().front()), test::kLargestScore);
  EXPECT_GT(frequency_misfit(registry, "impatient", GraphSpace({2, 2, 2, 2})), 1);
  EXPECT_GT(frequency_misfit(registry, "impatient", GraphSpace({2, 2, 2, 2, 2, 2}, kSimpleGraphs)),
            1);
}

TEST(PlantedFault, SwapsWithoutTrianglesDoNotConformSlow) {
  samplers::Registry registry("sampler");
  registry.add({"swaps_alone",
                "",
                1,
                {},
                [](const Problem& problem) { return samplers::plan_swap(problem, false); },
                {kModels.begin(), kModels.end()}});
  // Every chain starts on one side of the gap, so none sees another that disagrees.
  const auto misses_a_graph = [&](const std::vector<Degree>& degrees, Model model) {
    const GraphSpace space(degrees, degrees, model);
    const Problem problem = test::problem_of(space);
    const auto plan = registry.at("swaps_alone").plan(problem);
    const auto block =
        plan->make_block(1, 0, [&](std::uint64_t) { return samplers::any_graph(space); });
    std::set<std::vector<Edge>> seen;
    for (int draw = 0; draw < 1000; ++draw) {
      block->advance();
      seen.insert(Multigraph(space.node_count(), block->edges(0), model).edges());
    }
    return seen.size() < test::all_graphs(space).size();
  };
  for (const Law law : kLaws) EXPECT_TRUE(misses_a_graph({1, 1, 1}, {Shape::kDirected, law}));
  const Model loopy{Shape::kUndirected, Law::kSimple, Loops::kKeep};
  EXPECT_TRUE(misses_a_graph({2, 2, 2}, loopy));
  EXPECT_FALSE(misses_a_graph({2, 2, 2}, {Shape::kUndirected, Law::kMultigraph, Loops::kKeep}));
  EXPECT_GT(frequency_misfit(registry, "swaps_alone", GraphSpace({2, 2, 2}, loopy)), 1);
  const GraphSpace cycle({1, 1, 1}, {1, 1, 1}, {Shape::kDirected, Law::kSimple});
  EXPECT_GT(frequency_misfit(registry, "swaps_alone", cycle), 1);
}

}  // namespace
}  // namespace mgmoments::runs
