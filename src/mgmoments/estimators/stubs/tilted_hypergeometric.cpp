#include "mgmoments/estimators/stubs/tilted_hypergeometric.hpp"

namespace mgmoments::estimators {

// Newton's method on log t.
TiltedHypergeometric::TiltedHypergeometric(double mean, double crowding, Degree d, Degree e)
    : range_{mean, std::min(d, e)},
      crowding_(std::clamp(crowding, 0.0, 0.9)),
      d_(static_cast<double>(d)),
      e_(static_cast<double>(e)),
      tilt_(mean / ((d_ - mean) * (e_ - mean))) {
  constexpr int kMostTiltSteps = 60;
  for (int step = 0; step < kMostTiltSteps; ++step) {
    const WeightSums sums = sum(0);
    variance_ = sums.variance;
    const double rise = (mean - sums.mean) / variance_;
    if (!(std::abs(rise) > 1e-6)) break;
    tilt_ *= std::exp(std::clamp(rise, -1.0, 1.0));
  }
}

WeightSums TiltedHypergeometric::sum(Degree weight) const {
  return range_.sum(weight, [this](double w, double next, double) {
    const double room = std::max(0.0, 1 + crowding_ * (w - range_.mean));
    return next * ((w + 1) * room / (tilt_ * (d_ - w) * (e_ - w)));
  });
}

}  // namespace mgmoments::estimators
