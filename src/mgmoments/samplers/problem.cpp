#include "mgmoments/samplers/problem.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mgmoments/core/entry_law.hpp"

namespace mgmoments::samplers {

Problem::Problem(GraphSpace sorted_degrees, ClassMatrix mean_weights)
    : space(std::move(sorted_degrees)),
      classes(partition_by_class(space)),
      bands(partition_by_band(space)),
      fitted(std::move(mean_weights)),
      rows(class_count()) {
  const EntryLaw law(space.model());
  const ClassPairs pairs = space.pairs();
  for (std::size_t a = 0; a < class_count(); ++a) {
    if (pairs.count(a, a) == 0) fitted(a, a) = 0;
  }
  pairs.for_each([&](std::size_t a, std::size_t b) {
    const double mean = fitted(a, b);
    const double presence = law.presence(mean);
    const auto add = [&](std::size_t row, double count) {
      rows[row].neighbours += count * presence;
      rows[row].weight_variance += count * law.variance(mean);
    };
    add(a, pairs.partners(a, b));
    if (a != b) add(b, pairs.partners(b, a));
    distinct_edges += static_cast<double>(pairs.count(a, b)) * presence;
  });
}

std::optional<double> Problem::fixed_mean(std::size_t a, std::size_t b) const {
  const std::vector<DegreeClass>& all = space.classes();
  if (all.size() > 2) return std::nullopt;
  const auto degree = [&](std::size_t c) { return static_cast<double>(all[c].degree); };
  const ClassPairs pairs = space.pairs();
  if (all.size() == 1) return degree(0) / pairs.partners(0, 0);
  if (all[0].size > 1 && all[1].size > 1) return std::nullopt;
  const std::size_t alone = all[0].size == 1 ? 0 : 1;
  const double with_it = degree(alone) / pairs.partners(alone, 1 - alone);
  return a != b ? with_it : (degree(a) - with_it) / pairs.partners(a, a);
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

GraphSpace bin_degrees(const GraphSpace& sorted_degrees) {
  constexpr std::ptrdiff_t kExactHubs = 64;
  std::vector<Degree> degrees = sorted_degrees.degrees();
  const auto hubs = degrees.end() - std::min(kExactHubs, std::ssize(degrees));
  for (auto first = degrees.begin(); first != hubs;) {
    const auto end = std::upper_bound(first, hubs, *first + *first / 32);
    for (Degree left = std::reduce(first, end); first != end; ++first) {
      *first = left / (end - first);
      left -= *first;
    }
  }
  return GraphSpace(std::move(degrees), sorted_degrees.model());
}

}  // namespace mgmoments::samplers
