#pragma once

#include <cstdint>

#include "mgmoments/estimators/estimate.hpp"

namespace mgmoments::estimators {

/// The steps that counting may still take, each of some tens of nanoseconds.
class Work {
 public:
  /// `monitor` must outlive this.
  Work(std::int64_t steps, const Monitor& monitor) : left_(steps), monitor_(monitor) {}

  std::int64_t left() const { return left_; }
  const Monitor& monitor() const { return monitor_; }
  bool is_spent() const { return left_ < 0; }

  /// Throws Interrupted if a stop is requested.
  void spend(std::int64_t steps) {
    constexpr int kBitsBetweenReports = 19;
    const std::int64_t before = left_ >> kBitsBetweenReports;
    left_ -= steps;
    if (left_ >> kBitsBetweenReports != before) report(monitor_, "counting");
  }

 private:
  std::int64_t left_;
  const Monitor& monitor_;
};

}  // namespace mgmoments::estimators
