// What holds of the samplers' parts in every model.
#include <gmock/gmock.h>

#include <boost/math/distributions/hypergeometric.hpp>
#include <map>
#include <numeric>

#include "mgmoments/core/network.hpp"
#include "mgmoments/samplers/controls/measure_edges.hpp"
#include "mgmoments/samplers/controls/simple_terms.hpp"
#include "mgmoments/samplers/listed/stub_table.hpp"
#include "mgmoments/samplers/starts.hpp"
#include "support/all_graphs.hpp"
#include "support/sampling.hpp"

namespace mgmoments::samplers {
namespace {

/// The degrees of a random graph with hubs, which is nested if it is simple.
Problem random_problem(const Model& model, NodeId most_nodes, Degree heaviest,
                       RandomStream& random) {
  while (true) {
    const auto nodes = static_cast<NodeId>(3 + random.below(most_nodes - 2));
    const auto rows = static_cast<NodeId>(model.is_bipartite() ? 1 + random.below(nodes - 1) : 0);
    const std::uint64_t sparseness = 1 + random.below(12);
    std::vector<Edge> edges;
    for (NodeId i = 0; i < (model.is_bipartite() ? rows : nodes); ++i) {
      for (NodeId j = model.is_undirected() ? i : rows; j < nodes; ++j) {
        const std::uint64_t distance = 1 + (std::uint64_t{i} * (j - rows) * sparseness) / nodes;
        if ((i == j && !model.has_loops()) || random.below(distance + 1) > 1) continue;
        const auto most = model.is_simple() ? 1 : 1 + heaviest / (distance * distance);
        edges.push_back({i, j, static_cast<Degree>(1 + random.below(most))});
      }
    }
    const GraphSpace space = space_of(Multigraph(nodes, edges, model), model, rows);
    if (!space.has_single_graph()) return test::problem_of(space);
  }
}

std::unique_ptr<Block> block_of(const Plan& plan, const Problem& problem) {
  return plan.make_block(1, 0,
                         [&](std::uint64_t chain) { return dispersed_start(problem, 1, chain); });
}

/// A graph's entries, from row to column.
class Entries {
 public:
  Entries(const std::vector<Edge>& edges, const GraphSpace& space)
      : space_(space), weights_(space.node_count(), std::vector<Degree>(space.node_count())) {
    for (const auto& [i, j, weight] : edges) {
      weights_[i][j] += weight;
      if (space.model().is_undirected() && i != j) weights_[j][i] += weight;
    }
  }

  Degree at(NodeId i, NodeId j) const { return weights_[i][j]; }

  /// The plain twin of every control: the swaps that raise (i,j) and that lower it, one by one.
  std::array<double, 2> swaps(NodeId i, NodeId j, Degree step, NodeId first) const {
    const Model& model = space_.model();
    const auto lower = [&](NodeId row, NodeId column) {
      if (!model.is_stubs()) return at(row, column) >= step ? 1.0 : 0.0;
      return static_cast<double>(at(row, column) * (row == column ? 2 : 1));
    };
    const auto raise = [&](NodeId row, NodeId column) {
      return model.is_simple() && at(row, column) > 0 ? 0.0 : 1.0;
    };
    std::array<double, 2> counts{};
    for (NodeId l = first; l < space_.row_count(); ++l) {
      for (auto k = std::max<NodeId>(first, space_.first_column()); k < space_.node_count(); ++k) {
        if (k == i || k == j || l == i || l == j || k == l) continue;
        if (!model.is_simple() && k % kEdgeColours == l % kEdgeColours) continue;
        counts[0] += lower(i, k) * lower(l, j) * raise(i, j) * raise(l, k);
        counts[1] += lower(i, j) * lower(l, k) * raise(i, k) * raise(l, j);
      }
    }
    return counts;
  }

 private:
  const GraphSpace& space_;
  std::vector<std::vector<Degree>> weights_;
};

/// The three terms of one pair, where `lowering` is what the tally expects of those swaps.
std::array<double, kSumCount> plain_terms(const ControlModel& model, const Entries& graph, NodeId i,
                                          NodeId j, double lowering) {
  const GraphSpace& space = model.problem.space;
  const auto [a, b] = space.cell_of(i, j);
  const CellTerms& cell = model.terms(a, b);
  const auto w = static_cast<double>(graph.at(i, j));
  const double offset = w - cell.least - cell.weight;
  std::array terms{offset, (w > 0 ? 1.0 : 0.0) - cell.presence, offset * offset - cell.square};
  if (cell.gain == 0) return terms;
  const bool has_levels = !space.model().is_simple() && model.first_class(cell.level) > 0;
  const auto step = static_cast<double>(1 << cell.level);
  const auto swaps =
      graph.swaps(i, j, 1 << cell.level,
                  has_levels ? model.problem.classes.first(model.first_class(cell.level)) : 0);
  const auto add = [&](Sum sum, const auto& g) {
    const double control = swaps[0] * g(w + step) - (w > 0 ? swaps[1] * g(w) : 0);
    terms[sum] += (sum == kPresence ? cell.presence_gain : cell.gain) * control / lowering;
  };
  if (space.model().law == Law::kMultigraph) {
    const auto whole = [&](double weight) { return step * std::floor(weight / step); };
    add(kWeight, whole);
    add(kPresence, [&](double weight) { return whole(weight) == weight ? 1 : 0; });
    add(kSquare, [&](double weight) { return whole(weight) * whole(weight); });
  } else {
    add(kWeight, [](double) { return 1; });
    add(kPresence, [&](double weight) { return (1 + cell.weight / (weight + 1)) / weight; });
    add(kSquare, [&](double weight) { return weight - cell.weight; });
  }
  return terms;
}

void expect_plain_terms(const Problem& problem) {
  const GraphSpace& space = problem.space;
  const bool is_simple = space.model().is_simple();
  const ControlModel model(problem, {.controls = true, .colours = kEdgeColours});
  const std::size_t others = is_simple ? 0 : 2;
  Tally tally({space.pairs().layout(), 2, {2, others, others}}, model);
  std::vector<std::vector<Edge>> graphs;
  std::vector<Entries> entries;
  for (const std::size_t chain : {0, 1}) {
    graphs.push_back(
        Multigraph(space.node_count(), dispersed_start(problem, 1, chain), space.model()).edges());
    entries.emplace_back(graphs.back(), space);
    if (!is_simple) sort_by_row(graphs.back(), problem);
  }
  if (is_simple) {
    add_simple_terms([&](std::size_t chain) { return graphs[chain]; }, tally);
  } else {
    add_step_terms(graphs, tally);
  }

  std::vector<std::vector<float>> halves(model.level_count());
  for (std::size_t level = 0; level < halves.size(); ++level) {
    tally.find_lowering(level, kEdgeColours, halves[level]);
  }
  struct Expected {
    std::array<std::array<double, 2>, kSumCount> sums{};
    std::array<double, kSumCount> sizes{1, 1, 1};
  };
  PairTable<Expected> expected = space.pairs().table(Expected{});
  for (NodeId i = 0; i < space.row_count(); ++i) {
    const auto end = space.model().is_undirected() ? i + 1 : space.node_count();
    for (auto j = static_cast<NodeId>(space.first_column()); j < end; ++j) {
      if (!space.has_pair(i, j)) continue;
      const auto [a, b] = space.cell_of(i, j);
      for (const std::size_t chain : {0, 1}) {
        double lowering = 1;
        if (!is_simple && model.terms(a, b).gain > 0) {
          const std::vector<float>& half = halves[model.terms(a, b).level];
          lowering = half[2 * space.class_of(i) + chain] + half[2 * b + chain];
          if (!space.model().is_undirected()) lowering /= 2;
          if (i == j && space.model().is_stubs()) lowering *= 2;
        }
        const auto terms = plain_terms(model, entries[chain], i, j, lowering);
        for (std::size_t sum = 0; sum < kSumCount; ++sum) {
          expected(a, b).sums[sum][chain] += terms[sum];
          expected(a, b).sizes[sum] += std::abs(terms[sum]);
        }
      }
    }
  }
  space.pairs().for_each([&](std::size_t a, std::size_t b) {
    for (const Sum sum : {kWeight, kPresence, kSquare}) {
      if (tally.shape().groups[sum] == 0) continue;
      std::array<double, 2> found{};
      tally.read(sum, a, b, found.data());
      ASSERT_THAT(found, testing::Pointwise(testing::DoubleNear(1e-5 * expected(a, b).sizes[sum]),
                                            expected(a, b).sums[sum]))
          << a << " " << b << " " << sum;
    }
  });
}

class InEveryModel : public testing::TestWithParam<Model> {};

TEST_P(InEveryModel, ControlsEqualCountingEachSwapSlow) {
  RandomStream random(1, 0, Purpose::kTest);
  for (int trial = 0; trial < 8; ++trial)
    expect_plain_terms(random_problem(GetParam(), 22, 200, random));
}

TEST_P(InEveryModel, SamplersStartAndStayOnTheDegreesSlow) {
  RandomStream random(2, 0, Purpose::kTest);
  const Registry registry = builtin_samplers();
  for (int trial = 0; trial < 20; ++trial) {
    const Problem problem =
        random_problem(GetParam(), trial < 15 ? 12 : 150, trial == 0 ? 70000 : 30, random);
    const GraphSpace& space = problem.space;
    for (const Sampler& sampler : registry.entries()) {
      if (!sampler.supports(space.model())) continue;
      const auto plan = sampler.plan(problem);
      std::vector<Multigraph> graphs;
      test::on_every_target([&](const char*) {
        if (!graphs.empty() && sampler.name != "curveball" && sampler.name != "table") return;
        const auto block = block_of(*plan, problem);
        for (int draw = 0; draw < 2; ++draw) block->advance();
        const std::vector<Edge> edges = block->edges(plan->design().chains_per_block - 1);
        graphs.emplace_back(space.node_count(), edges, space.model());
        EXPECT_EQ(graphs.back().edges().size(), edges.size());
      });
      ASSERT_THAT(graphs, testing::Each(graphs[0])) << sampler.name;
      ASSERT_EQ(space_of(graphs[0], space.model(), space.row_count()), space) << sampler.name;
      for (const auto& [i, j, weight] : graphs[0].edges()) {
        const auto [a, b] = space.cell_of(i, j);
        ASSERT_LE(weight, space.most_weight(a, b)) << sampler.name;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Samplers, InEveryModel, testing::ValuesIn(kModels),
                         [](const auto& model) { return test::name_of(model.param); });

TEST(Controls, OfWideSparseSimpleGraphsEqualCountingEachSwapSlow) {
  // More than a word of nodes, most of them too poor for a row of bits or of counts.
  std::vector<Degree> rows(66, 0);
  std::vector<Degree> columns(66, 1);
  for (Degree node = 0; node < 12; ++node) {
    rows[node] = 1 + node;
    columns[2 * node] += node % 3;
  }
  for (const Shape shape : {Shape::kDirected, Shape::kBipartite}) {
    expect_plain_terms(test::problem_of(GraphSpace(rows, columns, {shape, Law::kSimple})));
  }
}

/// The chi-square of some counts against their chances, as a share of its limit.
template <typename Outcome, typename Chance>
double misfit(const std::map<Outcome, double>& counts, const Chance& chance_of) {
  double draws = 0;
  for (const auto& [outcome, count] : counts) draws += count;
  double cells = 0;
  double chi_square = 0;
  std::array rest{draws, draws};  // seen and expected, of all that are too rare to count alone
  for (const auto& [outcome, count] : counts) {
    const double expected = draws * chance_of(outcome);
    if (expected < 10) continue;
    chi_square += (count - expected) * (count - expected) / expected;
    cells += 1;
    rest = {rest[0] - count, rest[1] - expected};
  }
  chi_square += (rest[0] - rest[1]) * (rest[0] - rest[1]) / std::max(rest[1], 10.0);
  return chi_square / test::chi_square_limit(cells);
}

TEST(Hypergeometric, HasItsLawSlow) {
  RandomStream random(1, 0, Purpose::kTest);
  for (const auto& [marked, all, draws] :
       std::vector<std::array<unsigned, 3>>{{1, 2, 1},
                                            {1, 500, 3},
                                            {5, 9, 7},
                                            {40, 100, 50},
                                            {3, 100'000, 60'000},
                                            {9000, 30'000, 20'000}}) {
    std::map<unsigned, double> counts;
    for (int draw = 0; draw < 100'000; ++draw) ++counts[hypergeometric(marked, all, draws, random)];
    const boost::math::hypergeometric law(marked, draws, all);
    EXPECT_LT(misfit(counts, [&](unsigned value) { return pdf(law, value); }), 1) << all;
    if (all != 100) continue;
    // The planted fault: drawing with replacement would spread wider.
    const boost::math::hypergeometric wider(100 * marked, draws, 100 * all);
    EXPECT_GT(misfit(counts, [&](unsigned value) { return pdf(wider, value); }), 1);
  }
}

TEST(Rewire, InManyBucketsMakesAsManyLoopsAndShortCyclesAsItShouldSlow) {
  // Pooling would hide a fault here. The graphs are permutations, whose cycles are known: a random
  // one has 1 / k of length k. Undirected, that is 1 / 2k, but each loop counts twice.
  constexpr NodeId kNodes = 3000;
  constexpr int kDraws = 1500;
  for (const Model& model : {Model{Shape::kDirected, Law::kSimple},
                             Model{Shape::kUndirected, Law::kSimple, Loops::kKeep}}) {
    const std::vector<Degree> degrees(kNodes, model.is_directed() ? 1 : 2);
    const Problem problem = test::problem_of(GraphSpace(degrees, degrees, model));
    const auto plan = builtin_samplers().at("rewire").plan(problem);
    const auto block = block_of(*plan, problem);
    double cycles = 0;
    std::vector<NodeId> next(kNodes);
    for (int draw = -20; draw < kDraws; ++draw) {
      block->advance();
      if (draw < 0) continue;
      const std::vector<Edge> edges = block->edges(0);
      for (const Edge& edge : edges) next[edge.source] = edge.target;
      for (const auto& [i, j, weight] : edges) {
        cycles += model.is_directed() ? (next[j] == i ? 0.5 : 0) : (i == j ? 1 : 0);
      }
    }
    // A cycle outlasts a draw one time in five at most, which raises the variance by half.
    const double mean = model.is_directed() ? 0.5 : 1;
    EXPECT_NEAR(cycles / kDraws, mean, 4.9 * std::sqrt(1.5 * mean / kDraws)) << model.words();
  }
}

}  // namespace
}  // namespace mgmoments::samplers
