#include "mgmoments/samplers/listed/layers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "mgmoments/samplers/chance.hpp"
#include "mgmoments/samplers/listed/listed_plan.hpp"
#include "mgmoments/samplers/listed/rejoin.hpp"

namespace mgmoments::samplers {
namespace {

/// Longer cycles stay where they are, and move in larger units.
constexpr Degree kLongestMovedCycle = 6;

/// Given each pair's remainder, its whole units form a uniform multigraph. `heavy` lists each pair
/// once, and what becomes of it is appended to `edges`.
void rejoin_units(std::span<const Edge> heavy, int level, const Model& model, RandomStream& random,
                  std::vector<Edge>& edges) {
  thread_local std::array<std::vector<Edge>, kLongestMovedCycle> layers;
  for (Edge edge : heavy) {
    for (Degree left = edge.weight >> level; left > 0;) {
      const Degree length =
          left == 1 ? 1 : 1 + static_cast<Degree>(random.below(static_cast<std::uint64_t>(left)));
      left -= length;
      if (length > kLongestMovedCycle) continue;
      edge.weight -= length << level;
      layers[length - 1].push_back({edge.source, edge.target, length << level});
    }
    if (edge.weight > 0) edges.push_back(edge);
  }
  for (std::vector<Edge>& layer : layers) {
    if (!model.is_bipartite()) shuffle_all(layer, random);
    rejoin(layer, model, random);
    edges.insert(edges.end(), layer.begin(), layer.end());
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
    return plan_listed(problem, {std::bind_front(rejoin_all_units, std::cref(problem))});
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
