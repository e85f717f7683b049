#pragma once

#include "mgmoments/estimators/stubs/weight_sums.hpp"

namespace mgmoments::estimators {

/// omega2's law for one entry of a loopless matching, between the degrees d and e:
/// P(w + 1) / P(w) = t (d - w) (e - w) / ((w + 1) (1 + c (w - mean))).
class TiltedHypergeometric {
 public:
  /// Finds t, for 0 < mean < min(d, e). `crowding` is c, which is brought within 0 and 0.9.
  TiltedHypergeometric(double mean, double crowding, Degree d, Degree e);

  double variance() const { return variance_; }
  double upper_tail(Degree weight) const { return range_.is_sure(weight) ? 1 : sum(weight).tail; }

 private:
  WeightSums sum(Degree weight) const;

  NarrowLaw range_;
  double crowding_;
  double d_;
  double e_;
  double variance_;
  double tilt_;
};

}  // namespace mgmoments::estimators
