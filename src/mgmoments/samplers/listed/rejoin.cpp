#include "mgmoments/samplers/listed/rejoin.hpp"

#include <utility>

namespace mgmoments::samplers {
namespace {

void turn_at_random(std::span<Edge> edges, RandomStream& random) {
  std::uint64_t coins = 0;
  for (std::size_t at = 0; at < edges.size(); ++at, coins >>= 1) {
    if (at % 64 == 0) coins = random();
    const NodeId change = (edges[at].source ^ edges[at].target) & -static_cast<NodeId>(coins & 1);
    edges[at].source ^= change;
    edges[at].target ^= change;
  }
}

/// Swaps reverse a triangle through a fourth node, which only a few edges can lack.
void rotate_targets(std::span<Edge> edges, RandomStream& random) {
  constexpr int kTries = 4;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    Edge& first = edges[random.below(edges.size())];
    Edge& second = edges[random.below(edges.size())];
    Edge& third = edges[random.below(edges.size())];
    if (&first == &second || &second == &third || &third == &first) continue;
    if (first.source == second.target || second.source == third.target ||
        third.source == first.target) {
      continue;
    }
    first.target = std::exchange(second.target, std::exchange(third.target, first.target));
  }
}

}  // namespace

void rejoin(std::span<Edge> edges, const Model& model, RandomStream& stream) {
  RandomStream random = stream;  // which then stays in registers
  if (model.is_undirected()) turn_at_random(edges, random);
  const bool has_loops = model.has_loops();
  const auto is_loop = [](NodeId source, NodeId target) { return source == target ? 1 : 0; };
  for (std::size_t left = edges.size(); left > 1; --left) {
    auto& [i, k, weight] = edges[left - 1];
    auto& [l, j, other_weight] = edges[random.below(left)];
    const int more_loops = is_loop(i, j) + is_loop(l, k) - is_loop(i, k) - is_loop(l, j);
    // A loop can be listed one way only, and so counts twice.
    const bool is_refused =
        has_loops ? more_loops < 0 && random.below(1U << -more_loops) != 0 : more_loops > 0;
    if (!is_refused) std::swap(k, j);
  }
  if (model.is_directed() && edges.size() > 2) rotate_targets(edges, random);
  stream = random;
}

}  // namespace mgmoments::samplers
