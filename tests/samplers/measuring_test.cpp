#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mgmoments/samplers/controls/measure_edges.hpp"
#include "mgmoments/samplers/controls/simple_terms.hpp"
#include "mgmoments/samplers/lanes/kernels.hpp"
#include "mgmoments/samplers/starts.hpp"
#include "support/all_graphs.hpp"
#include "support/sampling.hpp"

namespace mgmoments::samplers {
namespace {

using Weights = PairTable<Degree>;
using Three = std::array<double, kSumCount>;

Weights weights_of(const std::vector<Edge>& edges, NodeId nodes) {
  Weights weights(nodes);
  for (const auto& [i, j, weight] : edges) weights(i, j) += weight;
  return weights;
}

/// Which swaps a multigraph's controls count, and for how much.
struct Swaps {
  Degree step = 1;
  NodeId first = 0;
  std::size_t colours = 0;
  std::array<double, 2> slopes{};  ///< by neighbour, for the two nodes
  std::array<double, 2> usual_neighbours{};
  double per_edge = 1;
  double usual_crossings = 0;
};

/// Of the swap that leaves the graph `w` when it is half done: with two pairs lowered, and none
/// raised.
double swap_weight(Weights w, NodeId i, NodeId j, const std::array<Edge, 2>& lowered,
                   const Swaps& swaps) {
  const auto crossings = [&] {
    double count = 0;
    for (NodeId k = swaps.first; k < w.side(); ++k) {
      for (NodeId l = swaps.first; l < k; ++l)
        count += w(k, l) >= swaps.step && (k - l) % swaps.colours != 0 ? 1 : 0;
    }
    return count;
  };
  const double origin = std::floor(swaps.usual_crossings / 2);
  for (const Edge& pair : lowered) w(pair.source, pair.target) -= swaps.step;
  double weight = swaps.per_edge == 1 ? 1 : std::pow(swaps.per_edge, origin - crossings());
  for (const std::size_t end : {0, 1}) {
    double neighbours = 0;
    for (NodeId k = swaps.first; k < w.side(); ++k)
      neighbours += w(end == 0 ? i : j, k) >= swaps.step ? 1 : 0;
    weight *= 1 + swaps.slopes[end] * (neighbours - swaps.usual_neighbours[end]);
  }
  return weight;
}

/// The plain twin of a multigraph's controls: each swap is counted, one by one.
Three step_controls(const Weights& w, NodeId i, NodeId j, const Swaps& swaps) {
  const Degree step = swaps.step;
  double raising = 0;
  double lowering = 0;
  for (NodeId k = swaps.first; k < w.side(); ++k) {
    for (NodeId l = swaps.first; l < w.side(); ++l) {
      if (k == i || k == j || l == i || l == j || k % swaps.colours == l % swaps.colours) continue;
      if (std::min(w(i, k), w(j, l)) >= step)
        raising += swap_weight(w, i, j, {{{i, k}, {j, l}}}, swaps);
      if (std::min(w(i, j), w(k, l)) >= step)
        lowering += swap_weight(w, i, j, {{{i, j}, {k, l}}}, swaps);
    }
  }
  const auto now = static_cast<double>(w(i, j) - w(i, j) % step);
  const double raised = now + static_cast<double>(step);
  return {raising * raised - lowering * now, w(i, j) % step == 0 ? raising - lowering : 0,
          raising * raised * raised - lowering * now * now};
}

/// Likewise of a simple graph's.
double simple_control(const Weights& w, NodeId i, NodeId j) {
  double control = 0;
  for (NodeId k = 0; k < w.side(); ++k) {
    for (NodeId l = 0; l < w.side(); ++l) {
      if (k == i || k == j || l == i || l == j || k == l) continue;
      control += static_cast<double>((1 - w(i, j)) * (1 - w(k, l)) * w(i, k) * w(j, l) -
                                     w(i, j) * w(k, l) * (1 - w(i, k)) * (1 - w(j, l)));
    }
  }
  return control;
}

/// Holds one draw of a tally to terms(i, j, chain), summed over each cell, up to floats' rounding.
template <typename Terms>
void expect_tally_of(const Tally& tally, const Terms& terms) {
  const Problem& problem = tally.model().problem;
  const Partition& classes = problem.classes;
  problem.space.pairs().for_each([&](std::size_t a, std::size_t b) {
    std::vector<Three> sums(tally.shape().chains);
    Three sizes{1, 1, 1};
    for (std::size_t chain = 0; chain < sums.size(); ++chain) {
      for (NodeId i = classes.first(a); i < classes.end(a); ++i) {
        for (NodeId j = classes.first(b); j < std::min(i, classes.end(b)); ++j) {
          const Three own = terms(i, j, chain);
          for (std::size_t sum = 0; sum < kSumCount; ++sum) {
            sums[chain][sum] += own[sum];
            sizes[sum] += std::abs(own[sum]);
          }
        }
      }
    }
    for (const Sum sum : {kWeight, kPresence, kSquare}) {
      std::vector<double> found(tally.shape().groups[sum]);
      if (found.empty()) continue;
      tally.read(sum, a, b, found.data());
      for (std::size_t chain = 0; chain < sums.size(); ++chain) {
        found[chain % found.size()] -= sums[chain][sum];
      }
      for (const double gap : found) {
        ASSERT_NEAR(gap, 0, 1e-5 * sizes[sum]) << a << " " << b << " " << sum;
      }
    }
  });
}

void expect_step_terms(Tally& tally, const std::vector<Weights>& graphs, std::size_t colours) {
  const ControlModel& model = tally.model();
  const Partition& classes = model.problem.classes;
  std::vector<std::vector<float>> halves(model.level_count());
  std::vector<std::vector<float>> means(model.level_count());
  for (std::size_t level = 0; level < halves.size(); ++level) {
    tally.find_neighbours(level, means[level]);
    tally.find_lowering(level, colours, halves[level]);
  }
  expect_tally_of(tally, [&](NodeId i, NodeId j, std::size_t chain) {
    const std::size_t a = classes.part_of(i);
    const std::size_t b = classes.part_of(j);
    const CellTerms& cell = model.terms(a, b);
    const Weights& w = graphs[chain];
    const double offset = static_cast<double>(w(i, j) - cell.least) - cell.weight;
    Three terms{offset, (w(i, j) > 0 ? 1.0 : 0.0) - cell.presence, offset * offset - cell.square};
    if (cell.gain == 0) return terms;
    const Weighting& weighting = model.weightings[cell.weighting];
    const std::vector<float>& usual = means[cell.level];
    const Three controls = step_controls(
        w, i, j,
        {Degree{1} << cell.level,
         classes.first(model.first_class(cell.level)),
         colours,
         {model.slope_by_neighbour(weighting, a), model.slope_by_neighbour(weighting, b)},
         {usual[a * graphs.size() + chain], usual[b * graphs.size() + chain]},
         weighting.per_edge,
         tally.mean_crossings(cell.level)[chain]});
    const double lowering = halves[cell.level][a * graphs.size() + chain] +
                            halves[cell.level][b * graphs.size() + chain];
    for (const Sum sum : {kWeight, kPresence, kSquare}) {
      terms[sum] += (sum == kPresence ? cell.presence_gain : cell.gain) * controls[sum] / lowering;
    }
    return terms;
  });
}

template <typename Weight>
void expect_fast_paths_to_count_alike(const std::vector<Degree>& degrees,
                                      const std::array<std::size_t, kSumCount>& groups) {
  const Problem problem = test::problem_of(GraphSpace(degrees));
  const NodeId nodes = problem.node_count();
  const ControlModel model(problem, {.controls = true, .colours = lanes::kColours, .weighs = true});
  const ControlModel unweighted(problem, {.controls = true, .colours = kEdgeColours});
  const auto has_long_step = [](const CellTerms& cell) { return cell.level > 0 && cell.gain > 0; };
  ASSERT_TRUE(std::ranges::any_of(model.terms.cells(), has_long_step));
  const Tally::Shape shape{problem.space.pairs().layout(), lanes::kLanes, groups};

  std::vector<std::vector<Edge>> lists;
  std::vector<Weights> graphs;
  LargeVector<Weight> cells(triangle_size(nodes) * lanes::kLanes);
  Probes by_edges(problem.bands, lanes::kLanes);
  for (std::size_t chain = 0; chain < lanes::kLanes; ++chain) {
    lists.push_back(Multigraph(nodes, dispersed_start(problem, 1, chain)).edges());
    sort_by_row(lists.back(), problem);
    by_edges.add(lists.back(), chain);
    graphs.push_back(weights_of(lists.back(), nodes));
    for (std::size_t cell = 0; cell < triangle_size(nodes); ++cell) {
      cells[cell * lanes::kLanes + chain] = static_cast<Weight>(graphs.back().cells()[cell]);
    }
  }
  Tally of_lists(shape, unweighted);
  add_step_terms(lists, of_lists);
  expect_step_terms(of_lists, graphs, kEdgeColours);

  Tally of_lanes(shape, model);
  lanes::add_step_terms(cells.data(), of_lanes);
  expect_step_terms(of_lanes, graphs, lanes::kColours);
  test::on_every_target([&](const char* target) {
    Tally again(shape, model);
    lanes::add_step_terms(cells.data(), again);
    EXPECT_TRUE(std::ranges::equal(again.bytes(), of_lanes.bytes(), std::ranges::equal)) << target;
    Probes by_lanes(problem.bands, lanes::kLanes);
    lanes::add_probes(cells.data(), by_lanes);
    EXPECT_TRUE(std::ranges::equal(by_lanes.values(), by_edges.values())) << target;
  });
}

TEST(Measuring, FastPathsEqualCountingEachSwapSlow) {
  const std::vector<Degree> mixed{1, 1, 2, 3, 3, 14, 25, 37, 59, 59, 70, 90};
  expect_fast_paths_to_count_alike<std::uint16_t>(mixed, {16, 16, 16});
  expect_fast_paths_to_count_alike<std::uint16_t>(mixed, {8, 4, 4});
  expect_fast_paths_to_count_alike<std::uint16_t>(mixed, {2, 1, 1});
  expect_fast_paths_to_count_alike<std::int32_t>(
      {1, 1, 2, 200, 300, 400, 500, 600, 800, 70000, 70000}, {16, 16, 16});
}

TEST(Measuring, LanesCountNeighboursAcrossTiles) {
  std::vector<Degree> degrees(230);
  for (std::size_t node = 0; node < degrees.size(); ++node)
    degrees[node] = static_cast<Degree>(2 + 2 * node * node);
  const Problem problem = test::problem_of(GraphSpace(degrees));
  const ControlModel model(problem, {.controls = true, .colours = lanes::kColours, .weighs = true});
  constexpr std::size_t kLane = 11;
  const Multigraph graph(degrees.size(), dispersed_start(problem, 1, 0));
  LargeVector<std::int32_t> cells(triangle_size(degrees.size()) * lanes::kLanes);
  for (const auto& [i, j, weight] : graph.edges()) {
    cells[triangle_index(i, j) * lanes::kLanes + kLane] = static_cast<std::int32_t>(weight);
  }
  Tally tally(Tally::Shape::choose(problem, lanes::kLanes, 2), model);
  lanes::add_step_terms(cells.data(), tally);
  ASSERT_GT(model.level_count(), 5U);
  for (std::size_t level = 0; level < model.level_count(); ++level) {
    std::vector<std::array<double, 2>> plain(degrees.size());
    for (const auto& [i, j, weight] : graph.edges()) {
      if (i < model.first_class(level) || weight >> level == 0) continue;
      for (const NodeId end : {i, j}) {
        plain[end][0] += 1;
        plain[end][1] += i % lanes::kColours != j % lanes::kColours ? 1 : 0;
      }
    }
    for (std::size_t node = 0; node < degrees.size(); ++node) {
      ASSERT_EQ(tally.neighbours(level, node)[kLane], plain[node][0]);
      ASSERT_EQ(tally.crossings(level, node)[kLane], plain[node][1]);
    }
  }
}

TEST(Measuring, SimpleTermsEqualCountingEachSwapSlow) {
  // Enough classes that nodes take each of the ways to count their paths.
  std::vector<Degree> degrees(90, 1);
  for (Degree node = 0; node < 60; ++node) degrees[node] = node < 30 ? 2 + node : 2 + node % 3;
  degrees[0] += std::reduce(degrees.begin(), degrees.end()) % 2;
  const Problem problem = test::problem_of(GraphSpace(degrees, kSimpleGraphs));
  const ControlModel model(problem, {.controls = true});
  for (const std::uint64_t chain : {0, 1}) {
    const std::vector<Edge> edges = dispersed_start(problem, 1, chain);
    const Weights w = weights_of(edges, problem.node_count());
    Tally tally({problem.space.pairs().layout(), 1, {1, 0, 0}}, model);
    const auto edges_of = [&](std::size_t) { return std::vector(edges); };
    add_simple_terms(edges_of, tally);
    expect_tally_of(tally, [&](NodeId i, NodeId j, std::size_t) {
      const CellTerms& cell = model.terms(problem.classes.part_of(i), problem.classes.part_of(j));
      return Three{static_cast<double>(w(i, j) - cell.least) - cell.weight +
                   cell.gain * simple_control(w, i, j)};
    });
    test::on_every_target([&](const char* target) {
      Tally again(tally.shape(), model);
      add_simple_terms(edges_of, again);
      EXPECT_TRUE(std::ranges::equal(again.bytes(), tally.bytes(), std::ranges::equal)) << target;
    });
  }
}

/// Each pair's controls, summed over all the graphs, and the sum of their sizes.
template <typename Controls>
void expect_to_sum_to_zero(const GraphSpace& space, const Controls& controls) {
  const auto nodes = static_cast<NodeId>(space.node_count());
  PairTable<Three> totals(nodes);
  double size = 0;
  for (const std::vector<Edge>& edges : test::all_graphs(space)) {
    const Weights w = weights_of(edges, nodes);
    for (NodeId i = 0; i < nodes; ++i) {
      for (NodeId j = 0; j < i; ++j) {
        const Three own = controls(w, i, j);
        std::ranges::transform(totals(i, j), own, totals(i, j).begin(), std::plus());
        size += std::abs(own[kWeight]);
      }
    }
  }
  EXPECT_GT(size, 0);
  for (const Three& total : totals.cells()) EXPECT_EQ(total, Three{});
}

TEST(Measuring, ControlsSumToZeroOverAllGraphsSlow) {
  for (const Degree step : {1, 2, 4}) {
    for (const NodeId first : {0, 1}) {
      expect_to_sum_to_zero(GraphSpace({1, 2, 5, 6, 7, 9}), [&](const Weights& w, NodeId i,
                                                                NodeId j) {
        return j < first ? Three{}
                         : step_controls(w, i, j,
                                         {step, first, lanes::kColours, {0.25, 0.5}, {2, 3}, 2, 9});
      });
    }
  }
  expect_to_sum_to_zero(
      GraphSpace({1, 1, 2, 2, 3, 3, 4, 4}, kSimpleGraphs),
      [](const Weights& w, NodeId i, NodeId j) { return Three{simple_control(w, i, j)}; });
}

}  // namespace
}  // namespace mgmoments::samplers
