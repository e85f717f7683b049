#include "mgmoments/analysis/communities/modularity.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "mgmoments/core/error.hpp"

namespace mgmoments::analysis {
namespace {

double degree_product_share(const DegreeSequence& degrees, std::size_t a, std::size_t b) {
  return static_cast<double>(degrees.classes()[a].degree * degrees.classes()[b].degree) /
         static_cast<double>(degrees.degree_sum());
}

}  // namespace

ModularityNull::ModularityNull(const DegreeSequence& degrees, ClassMatrix omega)
    : off_diagonal_(degrees, std::move(omega)) {
  if (degrees.edge_count() == 0) throw InputError("a network with no edges has no modularity");
}

ModularityNull ModularityNull::textbook(const DegreeSequence& degrees) {
  ModularityNull null(degrees, degrees.pairs().tabulate([&](std::size_t a, std::size_t b) {
    return degree_product_share(degrees, a, b);
  }));
  null.is_textbook_ = true;
  return null;
}

double ModularityNull::diagonal(std::size_t node) const {
  const std::size_t a = degrees().class_of(node);
  return is_textbook_ ? degree_product_share(degrees(), a, a) : 0;
}

double ModularityNull::expected_within_groups(const Partition& partition) const {
  const GroupMembers members(partition);
  std::vector<double> counts(degrees().class_count());
  std::vector<std::size_t> present;
  double expected = 0;
  for (GroupId group = 0; group < members.size(); ++group) {
    for (const NodeId node : members[group]) {
      expected += diagonal(node);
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
  off_diagonal_.apply(x, y);
  for (std::size_t node = 0; node < y.size(); ++node) y[node] = -y[node] - diagonal(node) * x[node];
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
