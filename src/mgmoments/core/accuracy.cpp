#include "mgmoments/core/accuracy.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments {

Accuracy accuracy_reached(const GraphSpace& space, const ClassMatrix& omega,
                          const ClassMatrix& omega_se) {
  const ClassPairs pairs = space.pairs();
  struct Row {
    Accuracy summed{0, 0};
    double free_pairs = 0;
  };
  std::vector<Row> rows(pairs.layout().side);
  const auto nanoseconds = [&](std::size_t a) { return 5 * static_cast<double>(pairs.row_end(a)); };
  share_ranges(0, rows.size(), nanoseconds, [&](std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) {
      Row row;
      pairs.for_each_in_row(index, [&](std::size_t a, std::size_t b) {
        if (space.is_fixed(a, b)) return;
        const auto count = static_cast<double>(pairs.count(a, b));
        const double relative = omega(a, b) > 0 ? omega_se(a, b) / omega(a, b) : HUGE_VAL;
        row.free_pairs += count;
        row.summed.mean_error += count * relative;
        row.summed.max_error = std::max(row.summed.max_error, relative);
      });
      rows[index] = row;
    }
  });
  Accuracy reached{0, 0};
  double free_pairs = 0;
  for (const Row& row : rows) {
    free_pairs += row.free_pairs;
    reached.mean_error += row.summed.mean_error;
    reached.max_error = std::max(reached.max_error, row.summed.max_error);
  }
  if (free_pairs > 0) reached.mean_error /= free_pairs;
  return reached;
}

}  // namespace mgmoments
