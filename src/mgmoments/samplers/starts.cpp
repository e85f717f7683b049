#include "mgmoments/samplers/starts.hpp"

#include <algorithm>
#include <utility>

#include "mgmoments/samplers/chance.hpp"
#include "mgmoments/samplers/heavy_start.hpp"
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
void join_in_order(const std::vector<Bundle>& bundles, std::vector<Edge>& edges) {
  edges.reserve(edges.size() + bundles.size());
  Bundle open{0, 0};
  for (Bundle next : bundles) {
    const std::int32_t weight = std::min(open.stubs, next.stubs);
    if (weight > 0) edges.push_back({open.node, next.node, weight});
    open.stubs -= weight;
    next.stubs -= weight;
    if (open.stubs == 0) open = next;
  }
  edges.push_back({open.node, open.node, open.stubs / 2});  // the degree sum is even
}

/// Likewise, but each bundle of the rows joins the next of the columns.
void join_sides(const std::vector<Bundle>& rows, std::vector<Bundle> columns,
                std::vector<Edge>& edges) {
  auto column = columns.begin();
  for (Bundle row : rows) {
    while (row.stubs > 0) {
      const std::int32_t weight = std::min(row.stubs, column->stubs);
      edges.push_back({row.node, column->node, weight});
      row.stubs -= weight;
      column->stubs -= weight;
      if (column->stubs == 0) ++column;
    }
  }
}

/// Swaps each loop with edges away from its node. Enough exist, as no degree is above half the sum.
void remove_loops(std::vector<Edge>& edges, bool is_directed) {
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
      edges.push_back(is_directed ? Edge{other.source, node, moved}
                                  : Edge{node, other.source, moved});
      edges.push_back({node, other.target, moved});
    }
  }
}

/// Joins the bundles that bundles_of(degrees, first node, whether they are columns) gives, and adds
/// them to `edges`.
template <typename Bundles>
std::vector<Edge> join_bundles(const GraphSpace& space, const Bundles& bundles_of,
                               std::vector<Edge> edges = {}) {
  const Model& model = space.model();
  const std::vector<Bundle> rows = bundles_of(space.row_degrees(), 0, false);
  const auto first_column = static_cast<NodeId>(space.first_column());
  if (model.is_undirected()) {
    join_in_order(rows, edges);
  } else {
    join_sides(rows, bundles_of(space.column_degrees(), first_column, true), edges);
  }
  if (!model.has_loops()) remove_loops(edges, model.is_directed());
  std::erase_if(edges, [](const Edge& edge) { return edge.weight == 0; });
  return edges;
}

}  // namespace

std::vector<Edge> any_graph(const GraphSpace& space) {
  if (space.model().is_simple()) return nested_graph(space, true);
  return join_bundles(space, [](const std::vector<Degree>& degrees, NodeId node, bool) {
    std::vector<Bundle> bundles;
    for (const Degree degree : degrees) add_bundles(node++, degree, 1, bundles);
    return bundles;
  });
}

std::vector<Edge> dispersed_start(const Problem& problem, std::uint64_t seed, std::uint64_t chain) {
  if (problem.space.model().is_simple()) return nested_graph(problem.space, chain % 2 == 0);
  RandomStream random(seed, chain, Purpose::kStart);
  const double reach = static_cast<double>((chain % 2 == 0 ? 75 : 110) + random.below(21)) / 100;
  HeavyStart heavy(problem, (reach - 1) / 4, random);
  const auto bundles_of = [&](const std::vector<Degree>& degrees, NodeId node, bool are_columns) {
    // A hub's stubs beyond its distinct neighbours mostly go to other hubs, so they are kept apart.
    constexpr Degree kSurplusBundles = 64;
    std::vector<Bundle> bundles;
    std::vector<Bundle> surplus;
    for (Degree degree : degrees) {
      const RowFit& fit = are_columns ? problem.column_of(node) : problem.row_of(node);
      const double neighbours = fit.neighbours - heavy.neighbours[problem.classes.part_of(node)];
      degree -= heavy.ends[node];
      const Degree spread = std::min(degree, static_cast<Degree>(reach * neighbours) + 1);
      add_bundles(node, spread, spread, bundles);
      add_bundles(node++, degree - spread, kSurplusBundles, surplus);
    }
    shuffle_all(bundles, random);
    shuffle_all(surplus, random);
    bundles.insert(bundles.end(), surplus.begin(), surplus.end());
    return bundles;
  };
  return join_bundles(problem.space, bundles_of, std::move(heavy.edges));
}

}  // namespace mgmoments::samplers
