#include "mgmoments/analysis/communities/modularity.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "mgmoments/analysis/class_operator.hpp"
#include "mgmoments/core/error.hpp"

namespace mgmoments::analysis {
namespace {

constexpr double kMaxOwnCellOverDegree = 10;

/// What the nearest classes would imply for omega(a, a) at rank 1: b is like a as a target, and c
/// as a source.
double smooth_own_cell(const DegreeSequence& degrees, const ClassMatrix& omega, std::size_t a) {
  const ClassPairs pairs = degrees.pairs();
  const auto nearest = [&](std::size_t end, std::size_t other_than) {
    const auto degree = [&](std::size_t b) {
      return pairs.margin(pairs.margins_of(b, b)[end]).degree;
    };
    const auto distance = [&, own = degree(a)](std::size_t b) { return std::abs(degree(b) - own); };
    std::optional<std::size_t> best;
    for (std::size_t b = 0; b < degrees.class_count(); ++b) {
      if (b == a || b == other_than || degree(b) == 0) continue;
      if (!best || distance(b) < distance(*best)) best = b;
    }
    return best;
  };
  const auto b = nearest(1, a);
  const auto c = b ? nearest(0, *b) : std::nullopt;
  if (!c || omega(*c, *b) <= 0) return 0;
  return std::min(omega(a, *b) * omega(*c, a) / omega(*c, *b),
                  kMaxOwnCellOverDegree * static_cast<double>(degrees.classes()[a].degree));
}

}  // namespace

ModularityNull::ModularityNull(const DegreeSequence& degrees)
    : degrees_(degrees), omega_(degrees.class_count()), diagonal_(degrees.class_count()) {
  if (degrees.edge_count() == 0) throw InputError("a network with no edges has no modularity");
}

ModularityNull::ModularityNull(const DegreeSequence& degrees, const ClassMatrix& omega)
    : ModularityNull(degrees) {
  const ClassPairs pairs = degrees.pairs();
  pairs.for_each([&](std::size_t a, std::size_t b) {
    if (a == pairs.loop_row()) {
      diagonal_[b] = 2 * omega(a, b);
    } else {
      omega_(a, b) += omega(a, b);
    }
  });
  for (std::size_t a = 0; a < degrees.class_count(); ++a) {
    if (pairs.count(a, a) == 0) omega_(a, a) = smooth_own_cell(degrees, omega, a);
    if (!degrees.model().is_directed()) continue;
    omega_(a, a) *= 2;
    if (degrees.model().has_loops()) diagonal_[a] = omega_(a, a);
  }
}

ModularityNull ModularityNull::textbook(const DegreeSequence& degrees) {
  ModularityNull null(degrees);
  null.is_textbook_ = true;
  const std::vector<DegreeClass>& classes = degrees.classes();
  for (std::size_t a = 0; a < classes.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      const Degree products = degrees.model().is_undirected()
                                  ? classes[a].degree * classes[b].degree
                                  : 2 * (classes[a].out_degree() * classes[b].in_degree +
                                         classes[b].out_degree() * classes[a].in_degree);
      null.omega_(a, b) = static_cast<double>(products) / static_cast<double>(degrees.degree_sum());
    }
    null.diagonal_[a] = null.omega_(a, a);
  }
  return null;
}

double ModularityNull::expected_within_groups(const Partition& partition) const {
  const GroupMembers members(partition);
  std::vector<double> counts(degrees().class_count());
  std::vector<std::size_t> present;
  double expected = 0;
  for (GroupId group = 0; group < members.size(); ++group) {
    for (const NodeId node : members[group]) {
      expected += diagonal_[degrees().class_of(node)];
      if (counts[degrees().class_of(node)]++ == 0) present.push_back(degrees().class_of(node));
    }
    std::ranges::sort(present);
    for (std::size_t index = 0; index < present.size(); ++index) {
      const std::size_t a = present[index];
      const double* row = &omega()(a, 0);
      double lower = 0;
      for (const std::size_t b : std::span(present).first(index)) lower += row[b] * counts[b];
      expected += counts[a] * (2 * lower + row[a] * (counts[a] - 1));
    }
    for (const std::size_t a : present) counts[a] = 0;
    present.clear();
  }
  return expected;
}

double ModularityNull::modularity(const Multigraph& graph, const Partition& partition) const {
  if (partition.size() != degrees().node_count() || graph.node_count() != partition.size()) {
    throw InputError("{} groups were given for {} nodes", partition.size(), graph.node_count());
  }
  Degree within = 0;
  for (const Edge& edge : graph.edges()) {
    within += edge.weight * Degree{partition[edge.source] == partition[edge.target]};
  }
  return (2 * static_cast<double>(within) - expected_within_groups(partition)) /
         static_cast<double>(degrees().degree_sum());
}

void ModularityNull::apply_residual(const Multigraph& graph, std::span<const double> x,
                                    std::span<double> y) const {
  std::vector<double> sums(diagonal_.size());
  for (std::size_t node = 0; node < x.size(); ++node) sums[degrees_.class_of(node)] += x[node];
  std::vector<double> products(sums.size());
  multiply_classes(omega_, sums, products);
  for (std::size_t node = 0; node < y.size(); ++node) {
    const std::size_t a = degrees_.class_of(node);
    y[node] = (omega_(a, a) - diagonal_[a]) * x[node] - products[a];
  }
  const std::vector<Edge>& edges = graph.edges();
  for (auto edge = edges.begin(); edge != edges.end();) {
    const NodeId source = edge->source;
    const double at_source = x[source];
    double sum = 0;
    for (; edge != edges.end() && edge->source == source; ++edge) {
      sum += static_cast<double>(edge->weight) * x[edge->target];
      y[edge->target] += static_cast<double>(edge->weight) * at_source;
    }
    y[source] += sum;
  }
}

}  // namespace mgmoments::analysis
