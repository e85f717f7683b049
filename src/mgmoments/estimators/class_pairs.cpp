#include "mgmoments/estimators/class_pairs.hpp"

#include "mgmoments/estimators/estimate.hpp"

namespace mgmoments::estimators {

Degree edge_count(Classes classes) {
  Degree stubs = 0;
  for (const auto& [degree, size, in_degree] : classes) stubs += degree * static_cast<Degree>(size);
  return stubs / 2;
}

std::size_t node_count(Classes classes) {
  std::size_t nodes = 0;
  for (const DegreeClass& entry : classes) nodes += entry.size;
  return nodes;
}

void check_class_count(const DegreeSequence& degrees) {
  if (degrees.model().is_undirected()) {
    if (degrees.class_count() <= kMaxClasses) return;
    throw TooLarge("{} distinct degrees are more than the estimators' limit of {}",
                   degrees.class_count(), kMaxClasses);
  }
  const PairLayout layout = degrees.pairs().layout();
  if (layout.size() <= triangle_size(kMaxClasses)) return;
  throw TooLarge(
      "{} by {} classes of equal degrees are more than the estimators' limit of {} pairs; draw and "
      "test need no estimate",
      layout.side - layout.first_row, layout.columns, triangle_size(kMaxClasses));
}

}  // namespace mgmoments::estimators
