#include "mgmoments/analysis/communities/null_factors.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "mgmoments/analysis/class_operator.hpp"
#include "mgmoments/analysis/communities/eigenpairs.hpp"

namespace mgmoments::analysis {
namespace {

constexpr std::size_t kMaxFactorsOfOneSign = 16;
constexpr double kSmallestFactorEigenvalue = 3e-5;

}  // namespace

NullFactors factor_null(const ModularityNull& null) {
  const DegreeSequence& degrees = null.degrees();
  NullFactors factors;
  if (null.is_textbook()) {
    // With two sides, out_i in_j + in_i out_j is half the difference of two products.
    const bool has_sides = !degrees.model().is_undirected();
    factors.signs = has_sides ? std::vector<double>{1, -1} : std::vector<double>{1};
    const double root = std::sqrt(static_cast<double>(degrees.degree_sum()));
    for (const DegreeClass& nodes : degrees.classes()) {
      factors.by_class.push_back(static_cast<double>(nodes.degree) / root);
      if (!has_sides) continue;
      factors.by_class.push_back(static_cast<double>(nodes.out_degree() - nodes.in_degree) / root);
    }
    return factors;
  }

  std::vector<double> scales;
  for (const auto [degree, size, in_degree] : degrees.classes()) {
    scales.push_back(
        degree == 0 ? 0 : std::sqrt(static_cast<double>(size) / static_cast<double>(degree)));
  }
  const auto leading = [&](double sign) {
    const auto apply = [&](std::span<const double> x, std::span<double> y) {
      std::vector<double> scaled(x.size());
      std::ranges::transform(x, scales, scaled.begin(), std::multiplies{});
      multiply_classes(null.omega(), scaled, y);
      for (std::size_t a = 0; a < y.size(); ++a) y[a] *= sign * scales[a];
    };
    Embedding part = positive_eigenpairs({scales.size(), apply}, kMaxFactorsOfOneSign, 1,
                                         kSmallestFactorEigenvalue);
    factors.signs.insert(factors.signs.end(), part.dimensions, sign);
    return part;
  };
  const std::vector<Embedding> parts{leading(1), leading(-1)};
  for (std::size_t a = 0; a < scales.size(); ++a) {
    for (const Embedding& part : parts) {
      for (const double coordinate : std::span(part.row(a), part.dimensions)) {
        factors.by_class.push_back(scales[a] > 0 ? coordinate / scales[a] : 0);
      }
    }
  }
  return factors;
}

}  // namespace mgmoments::analysis
