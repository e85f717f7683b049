#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "mgmoments/core/class_pairs.hpp"

namespace mgmoments::estimators {

struct WeightSums {
  double mean = 0;
  double variance = 0;
  double tail = 0;  ///< P(W >= weight), never rounded to 0
};

/// A law on 0 ... limit that is no wider than a Poisson law of about this mean.
struct NarrowLaw {
  double mean = 0;
  Degree limit = 0;
  double run_up = 0;  ///< the steps that its recurrence needs to forget where it started

  /// Whether P(W >= weight) is 1 to a double's precision.
  bool is_sure(Degree weight) const {
    return static_cast<double>(weight) < mean - 9 * std::sqrt(mean);
  }

  /// Takes P(w) as below(w, P(w + 1), P(w + 2)). Its time grows as the root of the mean.
  template <typename Below>
  WeightSums sum(Degree weight, Below below) const {
    constexpr double kRescaled = 1e100;
    const auto asked = static_cast<double>(weight);
    const double spread = std::sqrt(mean);
    const bool underflows = asked > mean + 40 * spread + 800;
    const double reach = (mean < 0.01 ? 8 : 22 + 9 * spread) + run_up;
    const double start = std::ceil(std::max(mean, underflows ? 0 : asked) + reach);
    double chance = 1;
    double above = 0;
    double mass = 0;
    double first = 0;
    double second = 0;
    double tail = 0;
    const auto last = static_cast<Degree>(std::max(0.0, mean - 9 * spread));
    for (auto next = static_cast<Degree>(std::min(start, static_cast<double>(limit))); true;) {
      const double deviation = static_cast<double>(next) - mean;
      mass += chance;
      first += chance * deviation;
      second += chance * deviation * deviation;
      if (next >= weight) tail = mass;
      if (next-- <= last) break;
      const double lower = below(static_cast<double>(next), chance, above);
      above = chance;
      chance = lower;
      if (chance < kRescaled) continue;
      for (double* each : {&chance, &above, &mass, &first, &second, &tail}) *each /= kRescaled;
    }
    const double shift = first / mass;
    return {mean + shift, second / mass - shift * shift,
            std::max(tail / mass, std::numeric_limits<double>::min())};
  }
};

}  // namespace mgmoments::estimators
