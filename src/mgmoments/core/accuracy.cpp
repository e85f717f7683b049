#include "mgmoments/core/accuracy.hpp"

#include <algorithm>
#include <cmath>

namespace mgmoments {

Accuracy accuracy_reached(const GraphSpace& space, const ClassMatrix& omega,
                          const ClassMatrix& omega_se) {
  const ClassPairs pairs = space.pairs();
  Accuracy reached{0, 0};
  double free_pairs = 0;
  pairs.for_each([&](std::size_t a, std::size_t b) {
    if (space.is_fixed(a, b)) return;
    const auto count = static_cast<double>(pairs.count(a, b));
    const double relative = omega(a, b) > 0 ? omega_se(a, b) / omega(a, b) : HUGE_VAL;
    free_pairs += count;
    reached.mean_error += count * relative;
    reached.max_error = std::max(reached.max_error, relative);
  });
  if (free_pairs > 0) reached.mean_error /= free_pairs;
  return reached;
}

}  // namespace mgmoments
