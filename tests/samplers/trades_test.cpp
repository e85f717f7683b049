#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "mgmoments/samplers/chance.hpp"
#include "mgmoments/samplers/registry.hpp"
#include "mgmoments/samplers/simple/bit_rows.hpp"
#include "mgmoments/samplers/starts.hpp"
#include "support/sampling.hpp"

namespace mgmoments::samplers {
namespace {

using bit_rows::Entry;
using Row = std::vector<Entry>;

/// The plain twin of a trade, for one ring of one chain.
void turn_ring(const std::vector<NodeId>& ring, Entry chain, const Row& takes_part, Row& own,
               Row& other) {
  std::vector<NodeId> traded;
  std::vector<bool> held;
  for (const NodeId column : ring) {
    if (((own[column] ^ other[column]) & takes_part[column] & chain) == 0) continue;
    traded.push_back(column);
    held.push_back((own[column] & chain) != 0);
  }
  for (std::size_t at = 0; at < traded.size(); ++at) {
    if (held[at] == held[(at + held.size() - 1) % held.size()]) continue;
    own[traded[at]] ^= chain;
    other[traded[at]] ^= chain;
  }
}

TEST(Trades, EqualTurningEachRingOfEachChain) {
  RandomStream random(1, 0, Purpose::kTest);
  for (const std::size_t width : {std::size_t{1}, bit_rows::kWindow}) {
    for (const std::size_t runs : {1, 2, 3, 7, 8}) {
      std::vector<NodeId> order(runs * bit_rows::kWindowsInARun);
      for (NodeId at = 0; at < order.size(); ++at) order[at] = static_cast<NodeId>(at * width);
      shuffle_all(order, random);
      std::array<Row, 3> rows;
      for (Row& row : rows) {
        row.resize(order.size() * width);
        std::ranges::generate(row, [&] { return static_cast<Entry>(random()); });
      }
      Row own = rows[0];
      Row other = rows[1];
      for (std::size_t lane = 0; lane < width; ++lane) {
        std::vector<NodeId> ring;
        for (std::size_t at = 0, back = 0; at < order.size(); ++at) {
          ring.push_back(static_cast<NodeId>(order[at] + (lane - back) % width));
          if (at % 4 == 3) back += at % 8 == 3 ? 1 : 4;
        }
        for (std::size_t chain = 0; chain < bit_rows::kChains; ++chain) {
          turn_ring(ring, static_cast<Entry>(1U << chain), rows[2], own, other);
        }
      }
      ASSERT_NE(own, rows[0]);
      test::on_every_target([&](const char* target) {
        std::array traded = rows;
        bit_rows::trade(traded[0].data(), traded[1].data(), {order, rows[2].data(), width > 1});
        EXPECT_EQ(traded[0], own) << target;
        EXPECT_EQ(traded[1], other) << target;
      });
    }
  }
}

/// How many edges and loops a regular graph has among the nodes that lead a window, against what
/// they should, and how that follows from one look to the next. Pooling would hide a fault in
/// either.
struct WindowScores {
  double mean = 0;
  double correlation = 0;
  double loops = 0;
};

WindowScores score_windows(const Model& model, const char* sampler, int steps) {
  constexpr double kNodes = 160;
  constexpr double kDegree = 24;
  constexpr std::size_t kLooks = 1600;
  const std::vector<Degree> degrees(static_cast<std::size_t>(kNodes), static_cast<Degree>(kDegree));
  const Problem problem = test::problem_of(GraphSpace(degrees, degrees, model));
  const auto plan = builtin_samplers().at(sampler).plan(problem);
  const auto block = plan->make_block(
      1, 0, [&](std::uint64_t chain) { return dispersed_start(problem, 1, chain); });
  for (int step = 0; step < 60; ++step) block->advance();
  const std::size_t chains = plan->design().chains_per_block;
  std::vector<double> counts;
  double loops = 0;
  while (counts.size() < kLooks) {
    for (int step = 0; step < steps; ++step) block->advance();
    for (std::size_t chain = 0; chain < chains; ++chain) {
      double& count = counts.emplace_back();
      for (const auto [i, j, weight] : block->edges(chain)) {
        loops += i == j ? 1.0 / kLooks : 0;
        count += i != j && i % bit_rows::kWindow == 0 && j % bit_rows::kWindow == 0 ? 1 : 0;
      }
    }
  }
  const double leaders = kNodes / bit_rows::kWindow;
  const double share = model.is_bipartite() ? leaders * leaders / (kNodes * kNodes)
                                            : leaders * (leaders - 1) / (kNodes * (kNodes - 1));
  const double expected = share * (static_cast<double>(problem.space.edge_count()) - loops);
  for (double& count : counts) count -= expected;
  const double squares = std::inner_product(counts.begin(), counts.end(), counts.begin(), 0.0);
  const double products =
      std::inner_product(counts.data() + chains, counts.data() + kLooks, counts.data(), 0.0);
  return {std::reduce(counts.begin(), counts.end()) / std::sqrt(squares),
          products / squares * std::sqrt(double{kLooks}), loops};
}

TEST(Trades, OfWideRowsFavourNoColumnOfAWindowAndForgetItSlow) {
  for (const Model& model : {kSimpleGraphs, Model{Shape::kDirected, Law::kSimple},
                             Model{Shape::kBipartite, Law::kSimple}}) {
    const WindowScores scores = score_windows(model, "curveball", 3);
    EXPECT_LT(std::abs(scores.mean), 4.9) << model.words();
    EXPECT_LT(std::abs(scores.correlation), 4.9) << model.words();
  }
  // The planted fault: one step leaves a quarter of an undirected graph's pairs alone.
  EXPECT_GT(score_windows(kSimpleGraphs, "curveball", 1).correlation, 4.9);
}

TEST(Trades, OfWideRowsMakeAsManyLoopsAsSwapsDoSlow) {
  const Model model{Shape::kUndirected, Law::kSimple, Loops::kKeep};
  const double by_swaps = score_windows(model, "rewire", 3).loops;
  // Loops vary less than a Poisson count does.
  EXPECT_NEAR(score_windows(model, "curveball", 3).loops, by_swaps,
              4.9 * std::sqrt(2 * by_swaps / 1600));
}

}  // namespace
}  // namespace mgmoments::samplers
