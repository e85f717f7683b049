#include "mgmoments/samplers/listed/layers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "mgmoments/samplers/chance.hpp"
#include "mgmoments/samplers/listed/listed_plan.hpp"

namespace mgmoments::samplers {
namespace {

/// Longer cycles stay where they are, and move in larger units.
constexpr Degree kLongestMovedCycle = 6;

using Cycle = std::array<NodeId, 2>;

/// Offers each cycle the target of one before it, which is a shuffle if none is refused.
void rejoin_layer(std::span<Cycle> layer, const Model& model, RandomStream& random) {
  // With refusals, an order that follows the graph would favour some graphs.
  if (!model.is_bipartite()) shuffle_all(layer, random);
  const auto is_loop = [](NodeId source, NodeId target) { return source == target ? 1 : 0; };
  for (std::size_t left = layer.size(); left > 1; --left) {
    auto& [i, k] = layer[left - 1];
    auto& [l, j] = layer[random.below(left)];
    const int more_loops = is_loop(i, j) + is_loop(l, k) - is_loop(i, k) - is_loop(l, j);
    // A loop can be listed one way only, and so counts twice.
    const bool is_refused =
        model.has_loops() ? more_loops < 0 && random.below(1U << -more_loops) != 0 : more_loops > 0;
    if (!is_refused) std::swap(k, j);
  }
  // Swaps reverse a triangle through a fourth node, which only a few cycles can lack.
  constexpr std::size_t kTriangles = 4;
  for (std::size_t turn = 0; model.is_directed() && layer.size() > 2 && turn < kTriangles; ++turn) {
    Cycle& first = layer[random.below(layer.size())];
    Cycle& second = layer[random.below(layer.size())];
    Cycle& third = layer[random.below(layer.size())];
    if (&first == &second || &second == &third || &third == &first) continue;
    if (first[0] == second[1] || second[0] == third[1] || third[0] == first[1]) continue;
    first[1] = std::exchange(second[1], std::exchange(third[1], first[1]));
  }
}

/// Given each pair's remainder, its whole units form a uniform multigraph. `heavy` lists each pair
/// once, and what becomes of it is appended to `edges`.
void rejoin_units(std::span<const Edge> heavy, int level, const Model& model, RandomStream& random,
                  std::vector<Edge>& edges) {
  thread_local std::array<std::vector<Cycle>, kLongestMovedCycle> layers;
  for (Edge edge : heavy) {
    for (Degree left = edge.weight >> level; left > 0;) {
      const Degree length =
          left == 1 ? 1 : 1 + static_cast<Degree>(random.below(static_cast<std::uint64_t>(left)));
      left -= length;
      if (length > kLongestMovedCycle) continue;
      edge.weight -= length << level;
      const Cycle ends{edge.source, edge.target};
      const std::uint64_t turn = model.is_undirected() ? random() >> 63 : 0;
      layers[length - 1].push_back({ends[turn], ends[1 - turn]});
    }
    if (edge.weight > 0) edges.push_back(edge);
  }
  for (Degree length = 1; length <= kLongestMovedCycle; ++length) {
    std::vector<Cycle>& layer = layers[length - 1];
    rejoin_layer(layer, model, random);
    for (const auto [source, target] : layer) edges.push_back({source, target, length << level});
    layer.clear();
  }
}

/// From the largest unit down, a quarter at a time. All but one of a pair's entries are then whole
/// units, so only those that hold a unit need merging.
void rejoin_all_units(const Problem& problem, std::vector<Edge>& edges, RandomStream& stream) {
  RandomStream random = stream;
  const auto parity = static_cast<int>(random() >> 63);
  std::vector<Edge> heavy;
  for (int level = std::ilogb(problem.space.max_degree()); level >= 0; --level) {
    if (level > 0 && (level % 2 != parity || level == 1)) continue;
    const auto first = std::partition(edges.begin(), edges.end(),
                                      [=](const Edge& edge) { return edge.weight >> level == 0; });
    if (first == edges.end()) continue;
    heavy.assign(first, edges.end());
    edges.erase(first, edges.end());
    merge_repeats(heavy, problem);
    rejoin_units(heavy, level, problem.space.model(), random, edges);
  }
  merge_repeats(edges, problem);
  stream = random;
}

}  // namespace

Sampler layers_sampler() {
  constexpr double kNanosecondsPerEdge = 300;
  const auto plan = [](const Problem& problem) {
    return plan_listed(problem, std::bind_front(rejoin_all_units, std::cref(problem)));
  };
  return {
      .name = "layers",
      .description = "rejoins a multigraph's edges in layers, for any shape and size",
      .stream_version = 1,
      .cost = [](const Problem& problem) { return kNanosecondsPerEdge * problem.distinct_edges; },
      .plan = plan,
      .models = models_where([](const Model& model) {
        return model.law == Law::kMultigraph && model != kMultigraphs;
      })};
}

}  // namespace mgmoments::samplers
