#include "mgmoments/estimators/omega0.hpp"

#include <algorithm>
#include <vector>

#include "mgmoments/estimators/class_pairs.hpp"

namespace mgmoments::estimators {

Moments omega0(const DegreeSequence& degrees) {
  check_class_count(degrees);
  const ClassPairs pairs = degrees.pairs();
  const auto ends = static_cast<double>(std::max<Degree>(
      1, degrees.model().is_undirected() ? degrees.degree_sum() : degrees.edge_count()));
  std::vector<Degree> sums(pairs.margin_count());
  for (std::size_t margin = 0; margin < sums.size(); ++margin) {
    sums[margin] = pairs.margin(margin).degree;
  }
  Moments moments;
  moments.omega = pairs.tabulate([&](std::size_t a, std::size_t b) {
    const auto [source, target] = pairs.margins_of(a, b);
    return static_cast<double>(sums[source] * sums[target]) /
           (a == pairs.loop_row() ? 2 * ends : ends);
  });
  return moments;
}

}  // namespace mgmoments::estimators
