#pragma once

#include <cstddef>

#include "mgmoments/core/result.hpp"
#include "mgmoments/estimators/correction/expansion.hpp"
#include "mgmoments/estimators/correction/knot_ratios.hpp"

namespace mgmoments::estimators {

/// omega2 on one part: the fit, corrected by the series.
class SeriesFit {
 public:
  SeriesFit(const FreePart& part, Fit fit, const Monitor& monitor);

  const Knots& knots() const { return knots_; }
  const KnotRatios& ratios() const { return ratios_; }
  const ClassMatrix& omega() const { return omega_; }
  Moments moments() const { return corrected_moments(part_, knots_, ratios_, omega_); }

  /// Its own view of its relative errors.
  Accuracy omega_error() const { return omega_error_; }
  Accuracy chi_sigma_error() const { return chi_sigma_error_; }

  /// As EntryTails::upper_tail, for a free entry and a weight that it can have.
  double upper_tail(std::size_t a, std::size_t b, Degree weight) const;

 private:
  /// A change of a mean, in the units of KnotRatios::mean.
  double relative(double change, double mean) const;
  ClassMatrix mean_ratios(const Expansion& expansion) const;
  void describe_entry(std::size_t a, std::size_t b, const Expansion& expansion);
  /// Sets the ratios of a count's law, and gives its variance.
  double describe_law(std::size_t a, std::size_t b, double mean, double curvature);
  void describe_unexpanded();
  void set_simple_errors(std::size_t a, std::size_t b, double mean, double log_odds_error);
  Accuracy over_pairs(const ClassMatrix& errors) const;

  FreePart part_;
  EntryLaw law_;
  Knots knots_;
  KnotRatios ratios_;
  ClassMatrix curvature_;  // at the knots, times the fitted law's variance; for stubs, the crowding
  ClassMatrix omega_;
  Accuracy omega_error_;
  Accuracy chi_sigma_error_;
};

}  // namespace mgmoments::estimators
