#include "mgmoments/estimators/stubs/tilted_hypergeometric.hpp"

namespace mgmoments::estimators {

// Summing the ratio's two sides gives t from the variance, which a wide law has from its curvature.
// Newton's method on log t does the rest.
TiltedHypergeometric::TiltedHypergeometric(double mean, double crowding, Degree d, Degree e)
    : range_{mean, std::min(d, e)},
      crowding_(std::clamp(crowding, 0.0, 0.9)),
      d_(static_cast<double>(d)),
      e_(static_cast<double>(e)),
      variance_(1 / (1 / mean + 1 / (d_ - mean) + 1 / (e_ - mean) + crowding_)),
      tilt_(std::max(mean + crowding_ * (variance_ - mean), mean / 10) /
            ((d_ - mean) * (e_ - mean) + variance_)) {
  constexpr double kNormalVariance = 1000;
  if (variance_ > kNormalVariance) return;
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
