#include "mgmoments/samplers/starts.hpp"

#include <algorithm>
#include <utility>

#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/simple/nested_graph.hpp"

namespace mgmoments::samplers {
namespace {

/// Some of one node's stubs. Bundles keep the work bounded whatever the degrees.
struct Bundle {
  NodeId node;
  std::int32_t stubs;
};

void add_bundles(NodeId node, Degree stubs, Degree most_bundles, std::vector<Bundle>& bundles) {
  const Degree count = std::min(stubs, most_bundles);
  if (count == 0) return;
  const auto size = static_cast<std::int32_t>(stubs / count);
  const auto larger = static_cast<std::size_t>(stubs % count);
  bundles.insert(bundles.end(), larger, {node, size + 1});
  bundles.insert(bundles.end(), static_cast<std::size_t>(count) - larger, {node, size});
}

/// Joins each bundle to the next; what is left of the larger one joins the one after.
std::vector<Edge> join_in_order(const std::vector<Bundle>& bundles) {
  std::vector<Edge> edges;
  edges.reserve(bundles.size());
  Bundle open{0, 0};
  for (Bundle next : bundles) {
    const std::int32_t weight = std::min(open.stubs, next.stubs);
    if (weight > 0) edges.push_back({open.node, next.node, weight});
    open.stubs -= weight;
    next.stubs -= weight;
    if (open.stubs == 0) open = next;
  }
  edges.push_back({open.node, open.node, open.stubs / 2});  // the degree sum is even
  return edges;
}

/// Swaps each loop with edges away from its node. Enough exist, as no degree is above half the sum.
void remove_loops(std::vector<Edge>& edges) {
  std::size_t donor = 0;
  for (std::size_t loop = 0; loop < edges.size(); ++loop) {
    const NodeId node = edges[loop].source;
    while (edges[loop].target == node && edges[loop].weight > 0) {
      const Edge other = edges[donor];
      if (other.weight == 0 || other.source == node || other.target == node) {
        donor = (donor + 1) % edges.size();
        continue;
      }
      const Degree moved = std::min(edges[loop].weight, other.weight);
      edges[loop].weight -= moved;
      edges[donor].weight -= moved;
      edges.push_back({node, other.source, moved});
      edges.push_back({node, other.target, moved});
    }
  }
  std::erase_if(edges, [](const Edge& edge) { return edge.weight == 0; });
}

}  // namespace

std::vector<Edge> dispersed_start(const Problem& problem, std::uint64_t seed, std::uint64_t chain) {
  if (problem.space.model().is_simple()) return nested_graph(problem.space, chain % 2 == 0);
  RandomStream random(seed, chain, Purpose::kStart);
  const double reach = static_cast<double>((chain % 2 == 0 ? 75 : 110) + random.below(21)) / 100;

  // A hub's stubs beyond its distinct neighbours mostly go to other hubs, so they are kept apart.
  constexpr Degree kSurplusBundles = 64;
  std::vector<Bundle> bundles;
  std::vector<Bundle> surplus;
  for (NodeId node = 0; node < problem.node_count(); ++node) {
    const Degree degree = problem.space.degrees()[node];
    const double neighbours = problem.rows[problem.classes.part_of(node)].neighbours;
    const Degree spread = std::min(degree, static_cast<Degree>(reach * neighbours) + 1);
    add_bundles(node, spread, spread, bundles);
    add_bundles(node, degree - spread, kSurplusBundles, surplus);
  }
  for (std::vector<Bundle>* pool : {&bundles, &surplus}) {
    for (std::size_t left = pool->size(); left > 1; --left) {
      std::swap((*pool)[left - 1], (*pool)[random.below(left)]);
    }
  }
  bundles.insert(bundles.end(), surplus.begin(), surplus.end());
  std::vector<Edge> edges = join_in_order(bundles);
  remove_loops(edges);
  return edges;
}

}  // namespace mgmoments::samplers
