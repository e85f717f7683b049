#pragma once

#include "mgmoments/core/degrees.hpp"

namespace mgmoments::estimators {

/// A count that is almost always at its limit falls short of it as a Poisson count would, so no
/// entry is damped by more than this.
inline constexpr double kMostCurvature = 1;

/// omega2's law for one entry: P(W = w) in proportion to exp(a w - c w^2 / 2) on 0 ... limit.
/// Building it and each tail take a time that does not grow with the mean or the limit.
class DampedGeometric {
 public:
  /// Finds a, for 0 < mean < limit and c > 0.
  DampedGeometric(double mean, double curvature, Degree limit);

  double variance() const { return whole_.variance; }
  /// log P(W >= weight), for 0 <= weight <= limit.
  double log_upper_tail(Degree weight) const;

 private:
  struct Part {
    double mode = 0;
    double mass = 0;    // relative to that of the mode
    double offset = 0;  // of the mean from the mode
    double variance = 0;
  };

  Part part_from(double first) const;

  double mean_;
  double curvature_;
  double limit_;
  double slope_;  // of log P, at the mean
  Part whole_;
};

}  // namespace mgmoments::estimators
