#include "mgmoments/core/moments.hpp"

namespace mgmoments {

std::vector<double> row_sums(const DegreeSequence& degrees, const ClassMatrix& matrix) {
  const ClassPairs pairs = degrees.pairs();
  std::vector<double> sums(degrees.class_count());
  pairs.for_each([&](std::size_t a, std::size_t b) {
    sums[a] += pairs.partners(a, b) * matrix(a, b);
    if (a != b) sums[b] += pairs.partners(b, a) * matrix(a, b);
  });
  return sums;
}

}  // namespace mgmoments
