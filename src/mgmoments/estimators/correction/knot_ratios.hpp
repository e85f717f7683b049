#pragma once

#include "mgmoments/estimators/correction/knots.hpp"

namespace mgmoments::estimators {

/// A correction of the fit, at the pairs of knots, as ratios that vary slowly between them.
struct KnotRatios {
  ClassMatrix mean;      ///< scales the fitted mean, but a Bernoulli entry's odds
  ClassMatrix chi;       ///< over that of the fitted law with the corrected mean
  ClassMatrix variance;  ///< likewise
  Moments errors;        ///< relative
};

/// A fitted mean under a ratio of KnotRatios::mean, and the ratio that gives a corrected one.
double corrected_mean(const Model& model, double fitted, double ratio);
double ratio_of_means(const Model& model, double fitted, double corrected);

/// The fitted means of every pair of classes, corrected and then made to meet the degrees again.
ClassMatrix corrected_means(const FreePart& part, const Knots& knots, const ClassMatrix& ratios,
                            ClassMatrix fitted);

/// Adds chi and sigma to those.
Moments corrected_moments(const FreePart& part, const Knots& knots, const KnotRatios& ratios,
                          ClassMatrix means);

/// How far each of those may be from the truth, from relative errors at the knots.
Moments corrected_bounds(const FreePart& part, const Knots& knots, const Moments& errors,
                         const Moments& moments);

}  // namespace mgmoments::estimators
