#include "mgmoments/estimators/correction/knot_ratios.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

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
  const Model model = part.model;
  const ClassPairs pairs = part.pairs();
  std::vector<double> ratio(part.classes.size());
  for (std::size_t a = part.columns; a < fitted.side(); ++a) {
    knots.interpolate_row(ratios, a, std::span(ratio).first(pairs.row_end(a)));
    double* row = &fitted(a, 0);
    for (std::size_t b = 0, end = pairs.row_end(a); b < end; ++b) {
      row[b] = corrected_mean(model, row[b], ratio[b]);
    }
  }
  meet_degrees(part, fitted);
  return fitted;
}

Moments corrected_moments(const FreePart& part, const Knots& knots, const KnotRatios& ratios,
                          ClassMatrix means) {
  if (part.model.is_simple()) return independent_moments(part.model, std::move(means));
  const EntryLaw law = part.law();
  Moments moments;
  moments.chi =
      knots.interpolate_all(part, ratios.chi, [&](std::size_t a, std::size_t b, double ratio) {
        const double mean = means(a, b);
        return std::min({ratio * law.presence(mean), mean, 1.0});
      });
  moments.sigma =
      knots.interpolate_all(part, ratios.variance, [&](std::size_t a, std::size_t b, double ratio) {
        return std::sqrt(ratio * law.variance(means(a, b)));
      });
  moments.omega = std::move(means);
  return moments;
}

Moments corrected_bounds(const FreePart& part, const Knots& knots, const Moments& errors,
                         const Moments& moments) {
  Moments bounds;
  for (const MomentField& field : kMomentFields) {
    bounds.*field.matrix = knots.interpolate_all(
        part, errors.*field.matrix, [&](std::size_t a, std::size_t b, double error) {
          const double bound = error * (moments.*field.matrix)(a, b);
          if (!part.model.is_simple() || !part.is_free(a, b)) return bound;
          // A mean that rounds to 1 has lost its sigma.
          return std::clamp(bound, moments.sigma(a, b) > 0 ? 0 : kLeastSigmaSeen, 1.0);
        });
  }
  return bounds;
}

}  // namespace mgmoments::estimators
