#include "mgmoments/analysis/communities/null_factors.hpp"

#include <algorithm>
#include <cmath>

#include "mgmoments/analysis/communities/eigenpairs.hpp"

namespace mgmoments::analysis {
namespace {

constexpr std::size_t kMaxFactorsOfOneSign = 16;
constexpr double kSmallestFactorEigenvalue = 3e-5;
constexpr double kMaxOwnCellOverDegree = 10;

/// No pair uses the own cell of a class of one, so take the value that keeps the rank low: the one
/// that the two nearest classes would imply at rank 1.
double smooth_own_cell(const ModularityNull& null, std::size_t a) {
  const ClassMatrix& omega = null.omega();
  const std::size_t lowest = null.degrees().classes()[0].degree == 0 ? 1 : 0;
  if (omega.side() < lowest + 3 || a < lowest) return 0;
  const std::size_t middle = std::clamp(a, lowest + 1, omega.side() - 2);
  const std::size_t b = a < middle ? middle : middle - 1;
  const std::size_t c = a > middle ? middle : middle + 1;
  if (omega(b, c) <= 0) return 0;
  return std::min(omega(a, b) * omega(a, c) / omega(b, c),
                  kMaxOwnCellOverDegree * static_cast<double>(null.degrees().classes()[a].degree));
}

}  // namespace

NullFactors factor_null(const ModularityNull& null) {
  const DegreeSequence& degrees = null.degrees();
  NullFactors factors;
  if (null.is_textbook()) {
    factors.signs = {1};
    for (const DegreeClass& nodes : degrees.classes()) {
      factors.by_class.push_back(static_cast<double>(nodes.degree) /
                                 std::sqrt(static_cast<double>(degrees.degree_sum())));
    }
    return factors;
  }

  std::vector<double> scales;
  for (const auto [degree, size, in_degree] : degrees.classes()) {
    scales.push_back(
        degree == 0 ? 0 : std::sqrt(static_cast<double>(size) / static_cast<double>(degree)));
  }
  ClassMatrix normalised = degrees.pairs().tabulate(
      [&](std::size_t a, std::size_t b) { return null.omega()(a, b) * (scales[a] * scales[b]); });
  for (std::size_t a = 0; a < scales.size(); ++a) {
    if (degrees.pairs().count(a, a) > 0) continue;
    normalised(a, a) = smooth_own_cell(null, a) * (scales[a] * scales[a]);
  }
  const auto leading = [&](double sign) {
    const auto apply = [&](std::span<const double> x, std::span<double> y) {
      multiply_classes(normalised, x, y);
      for (double& value : y) value *= sign;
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
