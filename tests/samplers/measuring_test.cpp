#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "mgmoments/samplers/lanes/kernels.hpp"
#include "mgmoments/samplers/measure_edges.hpp"
#include "mgmoments/samplers/starts.hpp"
#include "support/sampling.hpp"

namespace mgmoments::samplers {
namespace {

using Weights = SymmetricMatrix<Degree>;

Weights weights_of(const Multigraph& graph) {
  Weights weights(graph.node_count());
  for (const auto& [i, j, weight] : graph.edges()) weights(i, j) = weight;
  return weights;
}

/// The plain twin of all measuring: each swap is counted, one by one.
void add_by_counting(const Weights& w, const Partition& parts, std::size_t chain, Tally& tally) {
  const auto n = static_cast<NodeId>(w.side());
  for (NodeId i = 0; i < n; ++i) {
    for (NodeId j = 0; j < n; ++j) {
      if (w(i, j) > 0 && i % kColours != j % kColours)
        tally.crossings(parts.part_of(i))[chain] += 1;
      if (j >= i) continue;
      double raising = 0;
      double lowering = 0;
      for (NodeId k = 0; k < n; ++k) {
        for (NodeId l = 0; l < n; ++l) {
          if (k == i || k == j || l == i || l == j || k % kColours == l % kColours) continue;
          raising += w(i, k) > 0 && w(j, l) > 0 ? 1 : 0;
          lowering += w(i, j) > 0 && w(k, l) > 0 ? 1 : 0;
        }
      }
      const std::size_t a = parts.part_of(i);
      const std::size_t b = parts.part_of(j);
      const auto v = static_cast<double>(w(i, j) - parts.least_weight(a, b));
      const auto add = [&](Sum sum, double term) {
        tally.cell(a, b)[tally.slot(sum, chain)] += term;
      };
      add(kWeight, v);
      add(kPresence, w(i, j) > 0 ? 1 : 0);
      add(kSquare, v * v);
      add(kPresenceControl, raising - lowering);
      add(kWeightControl, raising * (v + 1) - lowering * v);
      add(kSquareControl, raising * (v + 1) * (v + 1) - lowering * v * v);
    }
  }
}

bool same_sums(Tally& first, Tally& second) {
  const auto sums = [](Tally& tally) {
    return std::span(tally.cell(0, 0), tally.bytes().size() / sizeof(double));
  };
  return std::ranges::equal(sums(first), sums(second));
}

template <typename Weight>
void expect_fast_paths_to_count_alike(const std::vector<Degree>& degrees, bool paired) {
  const Problem problem = test::problem_of(GraphSpace(degrees));
  const Tally::Shape shape{problem.class_count(), lanes::kLanes, true, paired};
  Tally counted(shape);
  Tally by_edges(shape);
  LargeVector<Weight> cells(triangle_size(problem.node_count()) * lanes::kLanes);
  for (std::size_t chain = 0; chain < lanes::kLanes; ++chain) {
    const Multigraph graph(problem.node_count(), dispersed_start(problem, 1, chain));
    const Weights weights = weights_of(graph);
    add_by_counting(weights, problem.classes, chain, counted);
    add_controlled_sums(graph.edges(), problem.classes, chain, by_edges);
    for (std::size_t cell = 0; cell < weights.cells().size(); ++cell) {
      cells[cell * lanes::kLanes + chain] = static_cast<Weight>(weights.cells()[cell]);
    }
  }
  EXPECT_TRUE(same_sums(by_edges, counted));
  test::on_every_target([&](const char* target) {
    Tally by_lanes(shape);
    lanes::add_controlled_sums(cells.data(), problem.classes, by_lanes);
    EXPECT_TRUE(same_sums(by_lanes, counted)) << target;
  });
}

TEST(Measuring, FastPathsEqualCountingEachSwap) {
  const std::vector<Degree> mixed{1, 1, 1, 2, 2, 3, 3, 3, 4, 5, 7, 7, 9, 12, 20, 30};
  expect_fast_paths_to_count_alike<std::uint16_t>(mixed, false);
  expect_fast_paths_to_count_alike<std::uint16_t>(mixed, true);
  expect_fast_paths_to_count_alike<std::int32_t>({1, 1, 2, 2, 3, 4, 5, 6, 8, 70000, 70000}, false);
}

TEST(Measuring, ControlsSumToZeroOverAllGraphsSlow) {
  // More nodes than colours, so that some swaps are left out.
  const Problem problem = test::problem_of(GraphSpace({1, 1, 1, 1, 1, 1, 1, 2, 3, 4}));
  Tally tally({problem.class_count(), 1, true, false});
  std::vector<Degree> left = problem.space.degrees();
  std::vector<Edge> edges;
  const std::function<void(NodeId, NodeId)> fill = [&](NodeId i, NodeId j) {
    if (i == left.size()) return add_controlled_sums(edges, problem.classes, 0, tally);
    if (left[i] == 0) return fill(i + 1, i + 2);
    if (j >= left.size()) return;
    fill(i, j + 1);
    for (Degree weight = 1; weight <= std::min(left[i], left[j]); ++weight) {
      edges.push_back({i, j, weight});
      left[i] -= weight;
      left[j] -= weight;
      fill(i, j + 1);
      left[i] += weight;
      left[j] += weight;
      edges.pop_back();
    }
  };
  fill(0, 1);
  EXPECT_GT(tally.cell(0, 0)[tally.slot(kWeight, 0)], 0);
  for (std::size_t a = 0; a < problem.class_count(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      for (const Sum sum : {kPresenceControl, kWeightControl, kSquareControl}) {
        EXPECT_EQ(tally.cell(a, b)[tally.slot(sum, 0)], 0) << a << " " << b << " " << sum;
      }
    }
  }
}

}  // namespace
}  // namespace mgmoments::samplers
