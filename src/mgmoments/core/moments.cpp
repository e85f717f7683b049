#include "mgmoments/core/moments.hpp"

namespace mgmoments {

std::vector<double> row_sums(const DegreeSequence& degrees, const ClassMatrix& matrix) {
  const ClassPairs pairs = degrees.pairs();
  std::vector<double> sums(pairs.margin_count());
  pairs.for_each([&](std::size_t a, std::size_t b) {
    const auto [source, target] = pairs.margins_of(a, b);
    if (a == pairs.loop_row()) {
      sums[target] += 2 * matrix(a, b);
      return;
    }
    sums[source] += pairs.partners(a, b) * matrix(a, b);
    if (source != target) sums[target] += pairs.partners(b, a) * matrix(a, b);
  });
  return sums;
}

}  // namespace mgmoments
