#include "mgmoments/samplers/listed/deal.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "mgmoments/samplers/chance.hpp"
#include "mgmoments/samplers/listed/listed_plan.hpp"
#include "mgmoments/samplers/listed/rejoin.hpp"
#include "mgmoments/samplers/listed/stub_table.hpp"

namespace mgmoments::samplers {
namespace {

/// Deals all the stubs of a model that has a closed form.
class WholeDeal {
 public:
  /// The nodes go by `names`, if there are any.
  WholeDeal(const GraphSpace& space, const std::vector<NodeId>& names)
      : edges_(space.edge_count()) {
    for (NodeId node = 0; node < space.node_count(); ++node) {
      (node < space.row_count() ? rows_ : columns_)
          .push_back({names.empty() ? node : names[node], space.degrees()[node]});
    }
    for (std::vector<Stubs>* side : {&rows_, &columns_}) std::ranges::sort(*side, {}, &Stubs::node);
  }

  /// An undirected pair may be listed twice.
  std::vector<Edge> operator()(RandomStream& random) const {
    std::vector<Edge> edges;
    if (!columns_.empty()) {
      deal_table(rows_, columns_, random, edges);
      return edges;
    }
    // Any half of an undirected graph's stubs is as likely as any other to be the sources.
    std::vector<Stubs> sources = rows_;
    std::vector<Stubs> targets = rows_;
    Degree left = 2 * edges_;
    Degree wanted = edges_;
    for (std::size_t place = 0; place < rows_.size(); left -= rows_[place++].count) {
      sources[place].count = hypergeometric(rows_[place].count, left, wanted, random);
      targets[place].count -= sources[place].count;
      wanted -= sources[place].count;
    }
    deal_table(sources, targets, random, edges);
    return edges;
  }

 private:
  Degree edges_;
  std::vector<Stubs> rows_;
  std::vector<Stubs> columns_;
};

/// No edge across a cut can be a loop, so those are matched freely, given each node's share of
/// them.
void deal_across_a_cut(const Problem& problem, std::vector<Edge>& edges, RandomStream& random) {
  const NodeId nodes = problem.node_count();
  std::vector<std::uint8_t> sides(nodes);
  std::uint64_t bits = 0;
  for (NodeId node = 0; node < nodes; ++node, bits >>= 1) {
    if (node % 64 == 0) bits = random();
    sides[node] = bits & 1;
  }
  const bool is_directed = problem.space.model().is_directed();
  std::vector<std::array<Degree, 2>> crossing(nodes);  // as a source, and as a target
  std::size_t kept = 0;
  for (const Edge edge : edges) {
    const std::uint8_t crosses = sides[edge.source] ^ sides[edge.target];
    crossing[edge.source][is_directed ? 0 : sides[edge.source]] += crosses * edge.weight;
    crossing[edge.target][is_directed ? 1 : sides[edge.target]] += crosses * edge.weight;
    edges[kept] = edge;
    kept += crosses ^ 1U;
  }
  edges.resize(kept);
  for (std::uint8_t from = 0; from <= std::uint8_t{is_directed}; ++from) {
    std::array<std::vector<Stubs>, 2> table;
    for (NodeId node = 0; node < nodes; ++node) {
      const std::size_t role = sides[node] ^ from;
      if (crossing[node][role] > 0) table[role].push_back({node, crossing[node][role]});
    }
    deal_table(table[0], table[1], random, edges);
  }
}

/// Moves edges from one way round a triangle to the other, by Metropolis steps of about their
/// spread. Swaps do that through a fourth node, so only the three largest can need it.
void turn_triangle(const std::array<NodeId, 3>& corners, Degree third_degree,
                   std::vector<Edge>& edges, RandomStream& random) {
  std::array<Edge, 6> arcs;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    arcs[corner] = {corners[corner], corners[(corner + 1) % 3], 0};
    arcs[corner + 3] = {corners[(corner + 1) % 3], corners[corner], 0};
  }
  std::erase_if(edges, [&](const Edge& edge) {
    if (std::ranges::count(corners, edge.source) == 0) return false;
    for (Edge& arc : arcs) {
      if (arc.source != edge.source || arc.target != edge.target) continue;
      arc.weight = edge.weight;
      return true;
    }
    return false;
  });
  constexpr int kProposals = 6;
  const auto reach =
      static_cast<std::uint64_t>(1 + std::sqrt(static_cast<double>(third_degree)) / 2);
  for (int proposal = 0; proposal < kProposals; ++proposal) {
    const std::size_t raised = 3 * random.below(2);
    const auto amount = static_cast<Degree>(1 + random.below(reach));
    double odds = 1;
    for (Degree moved = 0; moved < amount && odds > 0; ++moved) {
      for (std::size_t corner = 0; corner < 3; ++corner) {
        odds *= static_cast<double>(arcs[3 - raised + corner].weight - moved) /
                static_cast<double>(arcs[raised + corner].weight + moved + 1);
      }
    }
    if (random_unit(random) >= odds) continue;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      arcs[raised + corner].weight += amount;
      arcs[3 - raised + corner].weight -= amount;
    }
  }
  std::ranges::copy_if(arcs, std::back_inserter(edges),
                       [](const Edge& arc) { return arc.weight > 0; });
}

std::unique_ptr<Plan> plan_deal(const Problem& problem) {
  const GraphSpace& space = problem.space;
  if (space.model().is_bipartite() || space.model().has_loops()) {
    const auto move = [&problem, deal = WholeDeal(space, {})](std::vector<Edge>& edges,
                                                              RandomStream& random) {
      edges = deal(random);
      if (problem.space.model().is_undirected()) merge_repeats(edges, problem);
    };
    return plan_listed(problem, {move}, WholeDeal(space, problem.input_node));
  }
  constexpr double kMostParallelEdges = 8;
  if (static_cast<double>(space.edge_count()) <= kMostParallelEdges * problem.distinct_edges) {
    const auto move = [model = space.model()](std::vector<Edge>& edges, RandomStream& random) {
      rejoin(edges, model, random);
    };
    return plan_listed(problem, {.make = move, .lists_each_edge = true});
  }
  const std::vector<NodeId> order = ascending_order(space.degrees());
  const std::array largest{order.end()[-3], order.end()[-2], order.back()};
  const auto move = [&problem, largest](std::vector<Edge>& edges, RandomStream& random) {
    constexpr int kCutsPerDraw = 2;
    for (int cut = 0; cut < kCutsPerDraw; ++cut) deal_across_a_cut(problem, edges, random);
    if (!problem.space.model().is_directed()) return;
    turn_triangle(largest, problem.space.degrees()[largest[0]], edges, random);
  };
  return plan_listed(problem, {move});
}

}  // namespace

Sampler deal_sampler() {
  constexpr double kNanosecondsPerEdge = 60;
  return {
      .name = "deal",
      .description = "matches stubs anew, or as many as can make no loop",
      .stream_version = 1,
      .cost = [](const Problem& problem) { return kNanosecondsPerEdge * problem.distinct_edges; },
      .plan = plan_deal,
      .models = models_where(std::mem_fn(&Model::is_stubs))};
}

}  // namespace mgmoments::samplers
