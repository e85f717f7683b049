#include "mgmoments/estimators/free_part.hpp"

#include <cmath>

namespace mgmoments::estimators {

double FreePart::span() const {
  const auto nodes = static_cast<double>(node_count(classes));
  const auto of_columns = static_cast<double>(node_count(Classes(classes).first(columns)));
  return has_sides() ? std::sqrt(2 * of_columns * (nodes - of_columns)) : nodes;
}

std::vector<double> FreePart::ends_in(Cell kind) const {
  std::vector<double> ends(classes.size());
  if (!cells.empty()) {
    pairs().for_each([&](std::size_t a, std::size_t b) {
      if (cells(a, b) != kind) return;
      ends[b] += is_loop(a) ? 2 : partners(b, a);
      if (a != b && !is_loop(a)) ends[a] += partners(a, b);
    });
  } else if (kind == Cell::kFree) {
    const auto of_columns = static_cast<double>(node_count(Classes(classes).first(columns)));
    const auto of_rows = static_cast<double>(node_count(classes)) - of_columns;
    for (std::size_t a = 0; a < ends.size(); ++a) {
      ends[a] = !has_sides() ? of_rows + (model.has_loops() ? 1 : -1)
                             : (a < columns ? of_rows : of_columns) - (twin_of(a) != kNoTwin);
    }
  }
  return ends;
}

std::vector<DegreeClass> FreePart::with_forced_edges() const {
  std::vector<DegreeClass> whole = classes;
  const std::vector<double> forced = ends_in(Cell::kJoined);
  for (std::size_t a = 0; a < whole.size(); ++a) whole[a].degree += static_cast<Degree>(forced[a]);
  return whole;
}

}  // namespace mgmoments::estimators
