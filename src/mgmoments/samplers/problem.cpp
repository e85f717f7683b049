#include "mgmoments/samplers/problem.hpp"

#include <algorithm>
#include <utility>

namespace mgmoments::samplers {

Problem::Problem(GraphSpace sorted_degrees, ClassMatrix mean_weights)
    : space(std::move(sorted_degrees)),
      classes(partition_by_class(space)),
      bands(partition_by_band(space)),
      fitted(std::move(mean_weights)),
      rows(class_count()) {
  std::vector<double> presence_variance(class_count());
  for (std::size_t a = 0; a < class_count(); ++a) {
    if (space.pair_count(a, a) == 0) fitted(a, a) = 0;
    for (std::size_t b = 0; b <= a; ++b) {
      const double mean = fitted(a, b);
      const double presence = mean / (1 + mean);
      const auto add = [&](std::size_t row, double count) {
        rows[row].neighbours += count * presence;
        rows[row].weight_variance += count * mean * (1 + mean);
        presence_variance[row] += count * presence * (1 - presence);
      };
      add(a, partners(a, b));
      if (b < a) add(b, partners(b, a));
      distinct_edges += static_cast<double>(space.pair_count(a, b)) * presence;
    }
  }
  for (std::size_t a = 0; a < class_count(); ++a) {
    RowFit& row = rows[a];
    // The fixed degree explains part of the variance of the neighbour count.
    row.neighbour_spread = std::max(
        0.0, presence_variance[a] / (row.neighbours * row.neighbours) - 1 / row.weight_variance);
  }
}

bool Problem::has_fixed_means() const {
  const std::vector<DegreeClass>& all = space.classes();
  return all.size() == 1 || (all.size() == 2 && (all[0].size == 1 || all[1].size == 1));
}

Ranking rank_by_degree(const GraphSpace& space) {
  std::vector<NodeId> nodes;
  for (NodeId node = 0; node < space.node_count(); ++node) {
    if (space.degrees()[node] > 0) nodes.push_back(node);
  }
  const auto degree_of = [&](NodeId node) { return space.degrees()[node]; };
  std::ranges::sort(nodes, {}, [&](NodeId node) { return std::pair(degree_of(node), node); });
  std::vector<Degree> sorted(nodes.size());
  std::ranges::transform(nodes, sorted.begin(), degree_of);
  return {GraphSpace(std::move(sorted), space.model()), std::move(nodes)};
}

}  // namespace mgmoments::samplers
