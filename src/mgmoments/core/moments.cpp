#include "mgmoments/core/moments.hpp"

namespace mgmoments {

std::vector<double> row_sums(const DegreeSequence& degrees, const ClassMatrix& matrix) {
  const auto size = [&](std::size_t a) { return static_cast<double>(degrees.classes()[a].size); };
  std::vector<double> sums(degrees.class_count());
  for (std::size_t a = 0; a < sums.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      sums[a] += size(b) * matrix(a, b);
      sums[b] += size(a) * matrix(a, b);
    }
    if (size(a) > 1) sums[a] += (size(a) - 1) * matrix(a, a);
  }
  return sums;
}

}  // namespace mgmoments
