#include "mgmoments/analysis/overlaps.hpp"

#include <gmock/gmock.h>

#include <array>
#include <boost/math/distributions/binomial.hpp>
#include <cmath>
#include <map>
#include <set>

#include "analysis/graphs.hpp"
#include "mgmoments/analysis/overlaps/tail_count.hpp"
#include "mgmoments/analysis/statistics/bit_rows.hpp"

namespace mgmoments::analysis {
namespace {

using NodePair = std::pair<NodeId, NodeId>;

std::map<NodePair, OverlapScore> scores_of(const OverlapAnalysis& analysis,
                                           bool only_discoveries = false) {
  std::map<NodePair, OverlapScore> scores;
  analysis.for_each_pair(
      only_discoveries, [&](NodeId source, NodeId target, const OverlapScore& score, std::string&) {
        EXPECT_TRUE(scores.emplace(NodePair(source, target), score).second);
      });
  return scores;
}

OverlapAnalysis overlaps_of(const Network& network, const OverlapOptions& options) {
  return {network, options, samplers::builtin_samplers()};
}

double plain_overlap(const DenseMatrix& weights, NodePair pair, Side side) {
  const auto [i, j] = pair;
  double shared = 0;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    shared += side == Side::kRows ? std::min(weights[i][k], weights[j][k])
                                  : std::min(weights[k][i], weights[k][j]);
  }
  return shared;
}

TEST(Overlaps, CountEachPairOnceOnEitherSideOfEveryModelSlow) {
  for (const Model& model : kModels) {
    // The simple graphs are counted by bits, and then by lists.
    for (const auto& [nodes, pairs] : {std::array<std::size_t, 2>{20, 70}, {130, 40}}) {
      const Network network = random_network(model, nodes, nodes / 2 - 1, pairs, 1);
      const DenseMatrix weights = dense_weights(network);
      for (const Side side : {Side::kRows, Side::kColumns}) {
        const OverlapAnalysis analysis =
            overlaps_of(network, {.side = side, .draws = {.count = 2}});
        const std::size_t size =
            side == Side::kRows ? network.space.row_count() : network.space.column_count();
        std::size_t visited = 0;
        std::size_t wrong = 0;
        analysis.for_each_pair(false, [&](NodeId i, NodeId j, const OverlapScore& score, auto&) {
          ++visited;
          // Most pairs of the sparse graph hold a node without edges.
          const bool is_empty = network.space.degrees()[i] * network.space.degrees()[j] == 0;
          const double shared = is_empty ? 0 : plain_overlap(weights, {i, j}, side);
          if (i >= j || static_cast<double>(score.shared) != shared) ++wrong;
        });
        EXPECT_EQ(wrong, 0U) << model.words();
        EXPECT_EQ(visited, size * (size - 1) / 2) << model.words();
        EXPECT_EQ(analysis.summary().node_pairs, visited);
      }
    }
  }
}

TEST(Overlaps, CountRowsOfWholeVectorsOfBits) {
  constexpr Model kModel{Shape::kBipartite, Law::kSimple};
  const Network network = random_network(kModel, 604, 4, 2000, 1);
  const DenseMatrix weights = dense_weights(network);
  const auto scores = scores_of(overlaps_of(network, {.draws = {.count = 2}}));
  EXPECT_EQ(scores.size(), 6U);
  for (const auto& [pair, score] : scores) {
    EXPECT_EQ(score.shared, plain_overlap(weights, pair, Side::kRows));
  }
}

TEST(Overlaps, CountLongRowsThatAreFull) {
  constexpr std::size_t kColumns = 20'000;
  std::vector<std::pair<std::size_t, std::size_t>> places(2 * kColumns);
  for (std::size_t at = 0; at < places.size(); ++at) places[at] = {at % 2, at / 2};
  BitRows bits(2, kColumns);
  bits.set_each(places, std::identity{});
  EXPECT_EQ(sum_squared_shared_bits(bits), kColumns * kColumns);
}

TEST(Overlaps, PoolAsALoopOverTheDrawsDoes) {
  const Network network = random_network({Shape::kBipartite, Law::kMultigraph}, 34, 24, 60, 1);
  const GraphSpace& space = network.space;
  const runs::DrawOptions options{.count = 30};
  const auto scores = scores_of(overlaps_of(network, {.draws = options}));
  const auto cell_of = [&](NodePair pair) {
    return triangle_index(space.class_of(pair.first), space.class_of(pair.second));
  };
  std::map<std::size_t, std::vector<std::vector<double>>> samples;  // by cell, and then by draw
  const auto add = [&](std::uint64_t draw, const Multigraph& graph) {
    const DenseMatrix weights = dense_weights({network.labels, space, graph, {}});
    for (const auto& [pair, score] : scores) {
      samples[cell_of(pair)].resize(options.count);
      samples[cell_of(pair)][draw].push_back(plain_overlap(weights, pair, Side::kRows));
    }
  };
  runs::for_each_draw(space, options, samplers::builtin_samplers(), {.in_order = add});

  std::set<std::size_t> sizes;
  for (const auto& [pair, score] : scores) {
    const auto& draws = samples[cell_of(pair)];
    const std::size_t pairs = *sizes.insert(draws[0].size()).first;
    const auto tail = [&, shared = static_cast<double>(score.shared)](double sign) {
      std::uint64_t hits = 0;
      double squares = 0;
      for (const std::vector<double>& draw : draws) {
        const auto own =
            std::ranges::count_if(draw, [&](double x) { return sign * (x - shared) >= 0; });
        hits += own;
        squares += static_cast<double>(own * own);
      }
      return TailCount(hits, squares, options.count * pairs, pairs);
    };
    EXPECT_EQ(score.p_upper, tail(1).p());
    EXPECT_EQ(score.p_lower, tail(-1).p());
    EXPECT_EQ(score.p_se, tail(score.p_upper <= score.p_lower ? 1 : -1).standard_error());
  }
  for (const auto& [least, most] : {std::pair(1U, 1U), {2, 8}, {9, 1000}}) {
    EXPECT_THAT(sizes, testing::Contains(testing::AllOf(testing::Ge(least), testing::Le(most))));
  }
}

TEST(Overlaps, AgreeWithTheListOfAllGraphsOfEveryModelSlow) {
  constexpr std::uint64_t kDraws = 3000;
  for (const Model& model : kModels) {
    const Network network = random_network(model, model.is_bipartite() ? 7 : 5, 4, 5, 3);
    std::vector<std::pair<DenseMatrix, double>> graphs;
    double total = 0;
    for (const std::vector<Edge>& edges : test::all_graphs(network.space)) {
      Network other = network;
      other.graph.emplace(network.labels.size(), edges, model);
      total += graphs.emplace_back(dense_weights(other), test::graph_odds(edges, model)).second;
    }
    for (const auto& [pair, score] :
         scores_of(overlaps_of(network, {.draws = {.count = kDraws}}))) {
      double mean = 0;
      double square = 0;
      std::array<double, 2> tails{};
      for (const auto& [weights, odds] : graphs) {
        const double shared = plain_overlap(weights, pair, Side::kRows);
        mean += shared * odds / total;
        square += shared * shared * odds / total;
        if (shared >= static_cast<double>(score.shared)) tails[0] += odds / total;
        if (shared <= static_cast<double>(score.shared)) tails[1] += odds / total;
      }
      SCOPED_TRACE(model.words());
      const auto error = [&](double variance) {
        return 4.5 * std::sqrt(std::abs(variance) / kDraws) + 2.0 / kDraws;
      };
      const double variance = square - mean * mean;
      EXPECT_NEAR(score.mean, mean, error(variance));
      EXPECT_NEAR(score.sd * score.sd, variance,
                  error(variance * 16));  // overlaps are under 4 apart
      EXPECT_NEAR(score.p_upper, tails[0], error(tails[0] * (1 - tails[0])));
      EXPECT_NEAR(score.p_lower, tails[1], error(tails[1] * (1 - tails[1])));
    }
  }
}

constexpr Model kBinaryTables{Shape::kBipartite, Law::kSimple};
constexpr NodeId kPlantedRows = 12;

/// Rows 0 and 1 are nearly the same, and rows 2 and 3 never meet; the rest is random.
Network planted_table() {
  constexpr NodeId kColumns = 80;
  RandomStream random(1, 0, Purpose::kTest);
  std::vector<Edge> edges;
  for (NodeId column = kPlantedRows; column < kPlantedRows + kColumns; ++column) {
    if (random.below(3) == 0) edges.insert(edges.end(), {{0, column, 1}, {1, column, 1}});
    edges.push_back({2 + static_cast<NodeId>(random.below(2)), column, 1});
    for (NodeId row = 4; row < kPlantedRows; ++row) {
      if (random.below(3) == 0) edges.push_back({row, column, 1});
    }
  }
  return network_from_graph(Multigraph(kPlantedRows + kColumns, edges), {}, kBinaryTables,
                            kPlantedRows);
}

TEST(Overlaps, DrawUntilPlantedPairsAreResolvedWhateverTheThreadsSlow) {
  const Network network = planted_table();
  const OverlapAnalysis analysis = overlaps_of(network, {.draws = {.count = 0, .threads = 1}});
  const auto found = scores_of(analysis, true);
  EXPECT_THAT(found,
              testing::ElementsAre(testing::Key(NodePair(0, 1)), testing::Key(NodePair(2, 3))));
  EXPECT_EQ(analysis.summary().more, 1U);
  EXPECT_EQ(analysis.summary().fewer, 1U);
  EXPECT_EQ(analysis.summary().unresolved, 0U);
  EXPECT_GT(found.at({0, 1}).p_upper, 0);
  EXPECT_EQ(analysis.strongest(5, true).size(), 2U);
  EXPECT_LT(analysis.strongest(1, false).at(0).source, 3U);

  const auto on_three = scores_of(overlaps_of(network, {.draws = {.count = 0, .threads = 3}}));
  for (const auto& [pair, score] : scores_of(analysis)) {
    EXPECT_EQ(score.columns(), on_three.at(pair).columns());
  }
}

TEST(Overlaps, ErrorsAllowForPairsThatMoveTogetherSlow) {
  // Row 0 shares with many of the others at once, in just those draws that give it a full column.
  constexpr NodeId kRows = 81;
  std::vector<Edge> edges{{0, kRows, 1}, {0, kRows + 1, 1}};
  for (NodeId row = 1; row < kRows; ++row) edges.push_back({row, kRows + (row < 40 ? 0 : row), 1});
  const Network network =
      network_from_graph(Multigraph(std::size_t{2} * kRows, edges), {}, kBinaryTables, kRows);
  constexpr int kRuns = 12;
  constexpr std::uint64_t kDraws = 60;
  double sum = 0;
  double squares = 0;
  double claimed = 0;
  for (std::uint64_t seed = 0; seed < kRuns; ++seed) {
    const OverlapAnalysis analysis =
        overlaps_of(network, {.draws = {.count = kDraws, .seed = seed}});
    analysis.for_each_pair(false, [&](NodeId i, NodeId j, const OverlapScore& score, auto&) {
      if (i != 0 || j != 1) return;
      sum += score.p_upper;
      squares += score.p_upper * score.p_upper;
      claimed += score.p_se * score.p_se / kRuns;
    });
  }
  const double p = sum / kRuns;
  const double spread = squares - sum * p;
  // The 1e-4 and 1 - 1e-4 quantiles of chi-square with 11 degrees of freedom.
  EXPECT_GT(spread / claimed, 1.14);
  EXPECT_LT(spread / claimed, 37.4);
  EXPECT_GT(spread / (p * (1 - p) / (kDraws * (kRows - 1))), 37.4);  // as if independent
}

TEST(Overlaps, SayWhenTooFewDrawsLeaveDiscoveriesOpen) {
  const OverlapAnalysis analysis =
      overlaps_of(planted_table(), {.tail = Tail::kUpper, .draws = {.count = 50}});
  EXPECT_EQ(analysis.summary().draws.count, 50U);
  EXPECT_THAT(analysis.summary().notes, testing::Contains(testing::HasSubstr("not resolved")));
  const auto scores = scores_of(analysis);
  EXPECT_FALSE(scores.at({0, 1}).resolved);
  EXPECT_TRUE(scores.at({2, 3}).resolved);
  EXPECT_TRUE(std::isnan(scores.at({2, 3}).q_lower));
}

TEST(Overlaps, GraphsFromTheNullYieldNoMoreDiscoveriesThanPromisedSlow) {
  constexpr std::uint64_t kGraphs = 60;
  constexpr double kRate = 0.2;
  const Network planted = planted_table();
  int with_discoveries = 0;
  int if_uncorrected = 0;
  const auto examine = [&](std::uint64_t index, const Multigraph& graph) {
    const OverlapAnalysis analysis = overlaps_of(
        network_from_graph(graph, {}, kBinaryTables, kPlantedRows),
        {.false_discovery_rate = kRate, .draws = {.count = 800, .seed = index, .threads = 1}});
    with_discoveries += analysis.summary().more + analysis.summary().fewer > 0 ? 1 : 0;
    const OverlapScore best = analysis.strongest(1, false).at(0).score;
    if_uncorrected += std::min(best.p_upper, best.p_lower) <= kRate ? 1 : 0;
  };
  runs::for_each_draw(planted.space, {.count = kGraphs, .seed = 99}, samplers::builtin_samplers(),
                      {.in_order = examine});
  const double most = quantile(complement(boost::math::binomial(kGraphs, kRate), 1e-4));
  EXPECT_LE(with_discoveries, most);
  EXPECT_GT(if_uncorrected, most);
}

}  // namespace
}  // namespace mgmoments::analysis
