#include "mgmoments/samplers/sparse/sparse.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "mgmoments/samplers/sparse/corner.hpp"
#include "mgmoments/samplers/sparse/cycles.hpp"
#include "mgmoments/samplers/sparse/hub_moves.hpp"
#include "mgmoments/samplers/starts.hpp"
#include "support/all_graphs.hpp"
#include "support/sampling.hpp"

namespace mgmoments::samplers {
namespace {

TEST(Cycles, AreThoseOfARandomPermutationMostlyOfTheOtherParity) {
  // The 120 permutations of five edges, by their cycles of length 1 and 2: 60 have an odd number of
  // cycles in all, and 60 an even one.
  using Type = std::pair<std::size_t, std::size_t>;
  const std::map<Type, double> odd{{{5, 0}, 1}, {{2, 0}, 20}, {{1, 2}, 15}, {{0, 0}, 24}};
  const std::map<Type, double> even{{{3, 1}, 10}, {{1, 0}, 30}, {{0, 1}, 20}};
  RandomStream random(1, 0, Purpose::kTest);
  constexpr int kTrials = 30000;
  for (const bool was_odd : {false, true}) {
    const std::vector links{Link::of(0, 1, 5, was_odd)};
    std::map<Type, double> seen;
    InnerCycles cycles;
    for (int trial = 0; trial < kTrials; ++trial) {
      cycles.clear();
      cycles.split(links, random);
      ++seen[{cycles.moved[1].size(), cycles.moved[2].size()}];
    }
    double chi_square = 0;
    for (const bool is_odd : {false, true}) {
      for (const auto& [type, count] : is_odd ? odd : even) {
        const double expected = kTrials * count / 60 * (is_odd == was_odd ? 1 : 31) / 32;
        chi_square += (seen[type] - expected) * (seen[type] - expected) / expected;
      }
    }
    EXPECT_EQ(seen.size(), odd.size() + even.size());
    EXPECT_LT(chi_square, test::chi_square_limit(6));
  }
}

TEST(Cycles, AddUpToTheLinksThatWereSplit) {
  RandomStream random(1, 0, Purpose::kTest);
  SparseGraph graph(60, 50, 2000);
  std::array<std::vector<Link>, 2> links;
  std::vector<Edge> expected;
  for (NodeId target = 1; target < graph.node_count; ++target) {
    for (NodeId source = 0; source < std::min(target, graph.origin); ++source) {
      const auto weight = static_cast<std::uint32_t>(random.below(2 + (64U >> random.below(12))));
      if (weight > 0) links[target / graph.origin].push_back(Link::of(source, target, weight));
      expected.push_back({source, target, weight});
    }
  }
  InnerCycles inner;
  inner.split(links[0], random);
  graph.inner.count = inner.gather(graph.origin, graph.room.data());
  OuterCycles outer;
  outer.clear(graph);
  outer.split(links[1], random);
  graph.outer = {graph.inner.count, outer.gather(&graph.room[graph.inner.count])};
  std::vector<Edge> edges;
  graph.list_edges(edges);
  EXPECT_EQ(edges.size(), links[0].size() + links[1].size());
  EXPECT_TRUE(std::ranges::is_sorted(edges, {}, &Edge::target));
  EXPECT_EQ(Multigraph(60, edges), Multigraph(60, expected));
}

std::unique_ptr<Block> first_block(const Plan& plan, const Problem& problem) {
  return plan.make_block(1, 0,
                         [&](std::uint64_t chain) { return dispersed_start(problem, 1, chain); });
}

TEST(Sparse, ProbesAsItsListOfEdgesWould) {
  std::vector<Degree> degrees(300);
  for (std::size_t rank = 0; rank < degrees.size(); ++rank)
    degrees[rank] = 2 * (1 + 400 / static_cast<Degree>(rank + 1));
  const Problem problem = test::problem_of(GraphSpace(degrees));
  const auto plan = plan_sparse(problem, problem.class_count() / 2);
  const auto block = first_block(*plan, problem);
  block->advance();
  Probes fast(problem.bands, 2);
  Probes plain(problem.bands, 2);
  block->probe(fast);
  block->Block::probe(plain);
  EXPECT_GT(std::ranges::max(plain.values()), 0);
  EXPECT_TRUE(std::ranges::equal(fast.values(), plain.values()));
}

/// The chi-square of the graphs that `sparse` draws with that core, as a share of its limit.
double sparse_misfit(const std::vector<Degree>& degrees, std::size_t core_class) {
  const Problem problem = test::problem_of(GraphSpace(degrees));
  const auto plan = plan_sparse(problem, core_class);
  const auto block = first_block(*plan, problem);
  std::map<std::vector<Edge>, double> seen;
  for (const std::vector<Edge>& graph : test::all_graphs(problem.space)) seen[graph] = 0;
  const auto graphs = static_cast<double>(seen.size());
  double draws = 0;
  while (draws < 5000 + 20 * graphs) {
    for (int step = 0; step < 20; ++step) block->advance();
    for (std::size_t chain = 0; chain < 2; ++chain, ++draws) {
      ++seen.at(Multigraph(problem.node_count(), block->edges(chain)).edges());
    }
  }
  double squares = 0;
  for (const auto& [graph, count] : seen) squares += count * count;
  return (squares * graphs / draws - draws) / test::chi_square_limit(graphs - 1);
}

TEST(Sparse, EachMoveWithHubsDrawsEveryGraphEquallyOftenSlow) {
  const auto is_near_star = [](const std::vector<Degree>& degrees, std::size_t core_class) {
    const Problem problem = test::problem_of(GraphSpace(degrees));
    return HubMoves(problem, core_class).is_near_star();
  };
  // Ends are rehung, with one member and with two, and then exchanged too.
  for (const std::size_t core_class : {3, 2}) {
    const std::vector<Degree> near_star{1, 1, 3, 3, 5, 9};
    ASSERT_TRUE(is_near_star(near_star, core_class));
    EXPECT_LT(sparse_misfit(near_star, core_class), 1);
  }
  // Members change, with unequal odds.
  ASSERT_FALSE(is_near_star({1, 1, 2, 3, 5, 6}, 2));
  EXPECT_LT(sparse_misfit({1, 1, 2, 3, 5, 6}, 2), 1);
  // Cycles of every length move, and the longest are held.
  EXPECT_LT(sparse_misfit({12, 12, 12, 12}, 1), 1);
}

TEST(Sparse, SlidesManyEdgesBetweenLeavesAndCoreByTheirLawSlow) {
  // Given the weights among three hubs, the leaves, which have one edge each, join them and each
  // other in a number of ways that is proportional to 1 / (2^F F! n_0! n_1! n_2!).
  constexpr Degree kLeaves = 60;
  constexpr std::array<Degree, 3> kHubs{16, 20, 26};
  std::vector<Degree> degrees(kLeaves, 1);
  degrees.insert(degrees.end(), kHubs.begin(), kHubs.end());
  using Core = std::array<Degree, 3>;  // the weight opposite each hub
  std::map<Core, double> chances;
  double total = 0;
  for (Degree code = 0; code < Degree{21} * 21 * 21; ++code) {
    const Core core{code % 21, code / 21 % 21, code / 21 / 21};
    double ways = 1;
    Degree left = kLeaves;
    for (std::size_t hub = 0; hub < 3; ++hub) {
      const Degree leaves = kHubs[hub] - core[(hub + 1) % 3] - core[(hub + 2) % 3];
      ways = leaves < 0 ? 0 : ways / std::tgamma(leaves + 1);
      left -= leaves;
    }
    if (ways == 0 || left < 0) continue;
    const double inner = static_cast<double>(left) / 2;
    total += chances[core] = ways / std::tgamma(inner + 1) / std::exp2(inner);
  }

  const Problem problem = test::problem_of(GraphSpace(degrees));
  const auto plan = plan_sparse(problem, 1);
  const auto block = first_block(*plan, problem);
  constexpr int kDraws = 40000;
  std::map<Core, double> seen;
  for (int draw = 0; draw < kDraws; ++draw) {
    for (int step = 0; step < 8 && draw % 2 == 0; ++step) block->advance();
    Core core{};
    for (const auto& [i, j, weight] : block->edges(draw % 2)) {
      if (i >= kLeaves) core.at(2 * kLeaves + 3 - i - j) = weight;
    }
    ++seen[core];
  }
  // Rare cores are counted as one.
  double chi_square = 0;
  double cells = 0;
  std::array<double, 2> rest{kDraws, kDraws};
  for (const auto& [core, chance] : chances) {
    const double expected = kDraws * chance / total;
    if (expected < 10) continue;
    chi_square += (seen[core] - expected) * (seen[core] - expected) / expected;
    rest = {rest[0] - seen[core], rest[1] - expected};
    ++cells;
  }
  ASSERT_GT(cells, 100);
  EXPECT_LT(chi_square + (rest[0] - rest[1]) * (rest[0] - rest[1]) / rest[1],
            test::chi_square_limit(cells));
}

TEST(CornerCopies, MeasureTheUniformLawOfFourEqualNodesSlow) {
  // Their three pairings share the degree d evenly at random, so each weight has mean d / 3 and
  // variance d (d + 3) / 18, and is 0 with chance 2 / (d + 2). Weights are narrow, and then wide.
  for (const Degree degree : {6, 60'000, 600'000'000}) {
    const Problem problem = test::problem_of(GraphSpace(std::vector<Degree>(4, degree)));
    ControlModel model(problem, {});
    model.corner = {.first_class = 0, .repeats = 60};
    const CornerCopies copies(model, 0);
    Tally tally(Tally::Shape::choose(problem, 1, 1), model);
    RandomStream random(1, 0, Purpose::kTest);
    SparseGraph graph(4, 0, 0);
    const Sweep sweep(problem, 0, 0);
    graph.core_weight(0, 1) = graph.core_weight(2, 3) = static_cast<std::uint32_t>(degree);
    constexpr int kDraws = 400;
    for (int draw = 0; draw < kDraws; ++draw) {
      for (int stir = 0; stir < 4; ++stir) {
        sweep.run(random, [&](auto lines) { turn_lines(lines, graph.core.data(), random); });
      }
      copies.add(copies.measure(graph, random), 0, tally);
      tally.end_draw();
    }
    const auto mean = [&](Sum sum, float offset) {
      double total = 0;
      tally.read(sum, 0, 0, &total);
      return offset + total / (6.0 * 60 * kDraws);
    };
    const auto d = static_cast<double>(degree);
    const CellTerms& terms = model.terms(0, 0);
    // Four standard errors, if only the 16 lanes of each draw were independent.
    const double tolerance = 4 / std::sqrt(16.0 * kDraws);
    EXPECT_NEAR(mean(kWeight, terms.weight) / (d / 3), 1, 1e-6);
    EXPECT_NEAR(mean(kPresence, terms.presence), d / (d + 2), tolerance / 2);
    EXPECT_NEAR(mean(kSquare, terms.square) / (d * (d + 3) / 18), 1, tolerance);
  }
}

}  // namespace
}  // namespace mgmoments::samplers
