#include "mgmoments/estimators/correction/knot_ratios.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mgmoments::estimators {
namespace {

constexpr double kLeastSigmaSeen = 1e-7;

}  // namespace

double corrected_mean(const Model& model, double fitted, double ratio) {
  return model.is_simple() ? fitted * ratio / (1 - fitted + fitted * ratio) : fitted * ratio;
}

double ratio_of_means(const Model& model, double fitted, double corrected) {
  const double ratio =
      corrected / fitted * (model.is_simple() ? (1 - fitted) / (1 - corrected) : 1);
  return std::isnormal(ratio) ? ratio : 1;
}

ClassMatrix corrected_means(const FreePart& part, const Knots& knots, const ClassMatrix& ratios,
                            ClassMatrix fitted) {
  auto ratio = knots.row_by_row(ratios);
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    fitted(a, b) = corrected_mean(part.model, fitted(a, b), ratio(a, b));
  });
  meet_degrees(part, fitted);
  return fitted;
}

Moments corrected_moments(const FreePart& part, const Knots& knots, const KnotRatios& ratios,
                          ClassMatrix means) {
  const EntryLaw law = part.law();
  auto chi_ratio = knots.row_by_row(ratios.chi);
  auto variance_ratio = knots.row_by_row(ratios.variance);
  Moments moments;
  moments.chi = part.pairs().tabulate([&](std::size_t a, std::size_t b) {
    const double mean = means(a, b);
    return std::min({chi_ratio(a, b) * law.presence(mean), mean, 1.0});
  });
  moments.sigma = part.pairs().tabulate([&](std::size_t a, std::size_t b) {
    return std::sqrt(variance_ratio(a, b) * law.variance(means(a, b)));
  });
  moments.omega = std::move(means);
  return moments;
}

Moments corrected_bounds(const FreePart& part, const Knots& knots, const Moments& errors,
                         const Moments& moments) {
  Moments bounds;
  for (const MomentField& field : kMomentFields) {
    auto error = knots.row_by_row(errors.*field.matrix);
    bounds.*field.matrix = part.pairs().tabulate([&](std::size_t a, std::size_t b) {
      const double bound = error(a, b) * (moments.*field.matrix)(a, b);
      if (!part.model.is_simple() || !part.is_free(a, b)) return bound;
      // A mean that rounds to 1 has lost its sigma.
      return std::clamp(bound, moments.sigma(a, b) > 0 ? 0 : kLeastSigmaSeen, 1.0);
    });
  }
  return bounds;
}

}  // namespace mgmoments::estimators
