#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace mgmoments::bench {

/// A figure over the repeats of a measurement.
struct Spread {
  double median = 0;
  double min = 0;
  double max = 0;
};

/// `values` must not be empty.
Spread spread_of(std::vector<double> values);

/// A sampler's run after some number of draws, warm-up included.
struct RunPoint {
  std::uint64_t draws = 0;
  bool warming_up = false;
  double cpu_seconds = 0;
  double wall_seconds = 0;
  double mean_error = 0;  ///< against the truth
  bool resolved = false;
  double own_error = 0;  ///< the mean error that its own standard errors foretell
};

/// The same point over the repeats.
struct CurvePoint {
  std::uint64_t draws = 0;
  bool warming_up = false;  ///< in any repeat
  Spread cpu_seconds;
  Spread mean_error;
  bool resolved = false;  ///< in every repeat
  double own_error = 0;   ///< the median
};

/// The points that every run reached.
std::vector<CurvePoint> curve_of(const std::vector<std::vector<RunPoint>>& runs);

struct TimeToBeat {
  enum class Kind { kMeasured, kExtrapolated, kAtLeast };

  double cpu_seconds = 0;
  Kind kind = Kind::kMeasured;
};

/// When the curve falls to an estimator's error for good. Past its end, the error falls as the root
/// of the time spent measuring. An error that is not resolved may be any smaller, so it gives a
/// lower bound. Nothing beats an error of 0.
std::optional<TimeToBeat> time_to_beat(const std::vector<CurvePoint>& curve, double warm_up_seconds,
                                       double error, bool resolved);

}  // namespace mgmoments::bench
