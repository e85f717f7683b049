#include "mgmoments/samplers/problem.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "mgmoments/core/entry_law.hpp"

namespace mgmoments::samplers {

Problem::Problem(GraphSpace sorted_degrees, ClassMatrix mean_weights)
    : space(std::move(sorted_degrees)),
      classes(partition_by_class(space)),
      bands(space),
      fitted(std::move(mean_weights)),
      rows(space.pairs().margin_count()) {
  const EntryLaw law(space.model());
  const ClassPairs pairs = space.pairs();
  std::ranges::replace_if(fitted.cells(), [](double mean) { return std::isnan(mean); }, 0.0);
  pairs.for_each([&](std::size_t a, std::size_t b) {
    const double mean = fitted(a, b);
    const double presence = law.presence(mean);
    for_each_end(a, b, [&](std::size_t margin, std::size_t, double entries) {
      rows[margin].neighbours += entries * presence;
      rows[margin].weight_variance += entries * law.variance(mean);
    });
    distinct_edges += static_cast<double>(pairs.count(a, b)) * presence;
  });
}

Problem::Problem(GraphSpace sorted_degrees, const Problem& binned)
    : space(std::move(sorted_degrees)),
      classes(partition_by_class(space)),
      bands(space),
      distinct_edges(binned.distinct_edges) {
  const std::span<const DegreeClass> bins = binned.space.classes();
  const std::size_t columns = binned.space.column_class_count();
  for (std::size_t margin = 0; margin < space.pairs().margin_count(); ++margin) {
    const bool is_column = margin < space.column_class_count() || margin >= class_count();
    const auto side = is_column ? bins.first(columns) : bins.subspan(columns);
    const auto bin = std::ranges::lower_bound(
        side.first(side.size() - 1), space.pairs().margin(margin).degree, {}, &DegreeClass::degree);
    rows.push_back(binned.rows[static_cast<std::size_t>(bin - bins.begin())]);
  }
}

std::optional<double> Problem::fixed_mean(std::size_t a, std::size_t b) const {
  const std::vector<DegreeClass>& all = space.classes();
  if (all.size() > 2 || !space.model().is_undirected() || space.model().has_loops()) {
    return std::nullopt;
  }
  const auto degree = [&](std::size_t c) { return static_cast<double>(all[c].degree); };
  const ClassPairs pairs = space.pairs();
  if (all.size() == 1) return degree(0) / pairs.partners(0, 0);
  if (all[0].size > 1 && all[1].size > 1) return std::nullopt;
  const std::size_t alone = all[0].size == 1 ? 0 : 1;
  const double with_it = degree(alone) / pairs.partners(alone, 1 - alone);
  return a != b ? with_it : (degree(a) - with_it) / pairs.partners(a, a);
}

}  // namespace mgmoments::samplers
