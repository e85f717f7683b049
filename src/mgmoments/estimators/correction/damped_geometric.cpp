#include "mgmoments/estimators/correction/damped_geometric.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace mgmoments::estimators {
namespace {

constexpr double kFoldsSummed = 24;  // terms below exp(-24) of the largest are left out
constexpr double kMostTermsSummed = 256;
// The mean jumps by the quadrature's error where the way of summing changes. With this many blocks
// the jump is far below the tolerance, so that a slope which meets it always exists.
constexpr int kQuadratureBlocks = 16;
constexpr int kMaxSlopeSteps = 100;
constexpr double kMeanTolerance = 1e-6;

struct PowerSums {
  double zeroth = 0;
  double first = 0;
  double second = 0;

  void add(double x, double weight) {
    zeroth += weight;
    first += weight * x;
    second += weight * x * x;
  }
};

// Of exp(slope x - curvature x^2 / 2) over the integers from low <= 0 to high >= 0.
PowerSums sum_each_term(double slope, double curvature, double low, double high) {
  PowerSums sums{.zeroth = 1};
  const double damping = std::exp(-curvature);
  for (const double end : {low, high}) {
    if (end == 0) continue;
    const double sign = end < 0 ? -1 : 1;
    const auto steps = static_cast<int>(sign * end);
    double ratio = std::exp(sign * slope - curvature / 2);
    double term = 1;
    for (int step = 1; step <= steps; ++step) {
      term *= ratio;
      ratio *= damping;
      sums.add(sign * step, term);
    }
  }
  return sums;
}

// The same by Gauss's four-point rule for a sum over consecutive integers, whose nodes are the
// roots of a discrete Chebyshev polynomial.
PowerSums sum_by_blocks(double slope, double curvature, double low, double high) {
  const double length = std::floor((high - low + 1) / kQuadratureBlocks);
  const auto recurrence = [length](double k) {
    return k * k * (length * length - k * k) / (4 * (4 * k * k - 1));
  };
  const double half_sum = (recurrence(1) + recurrence(2) + recurrence(3)) / 2;
  const double gap = std::sqrt(half_sum * half_sum - recurrence(1) * recurrence(3));
  const double outer_weight = length * (recurrence(1) - half_sum + gap) / (4 * gap);
  const double inner = std::sqrt(half_sum - gap);
  const double outer = std::sqrt(half_sum + gap);

  PowerSums sums;
  const auto add = [&](double x, double weight) {
    sums.add(x, weight * std::exp(x * (slope - curvature * x / 2)));
  };
  for (int block = 0; block < kQuadratureBlocks; ++block) {
    const double middle = low + block * length + (length - 1) / 2;
    for (const double sign : {-1.0, 1.0}) {
      add(middle + sign * inner, length / 2 - outer_weight);
      add(middle + sign * outer, outer_weight);
    }
  }
  const auto left_over = static_cast<int>(high - low + 1 - kQuadratureBlocks * length);
  for (int back = 0; back < left_over; ++back) add(high - back, 1);
  return sums;
}

}  // namespace

// Newton's method on the logit of mean / limit, kept inside a bracket.
DampedGeometric::DampedGeometric(double mean, double curvature, Degree limit)
    : mean_(mean),
      curvature_(curvature),
      limit_(static_cast<double>(limit)),
      slope_((curvature * (mean + 0.5) - std::log1p(1 / mean)) /
             (1 + curvature * mean * (1 + mean))) {
  double too_low = -std::numeric_limits<double>::infinity();
  double too_high = std::numeric_limits<double>::infinity();
  for (int step = 0; step < kMaxSlopeSteps; ++step) {
    whole_ = part_from(0);
    const double below = whole_.mode + whole_.offset;
    const double above = limit_ - whole_.mode - whole_.offset;
    const double excess = whole_.mode - mean + whole_.offset;
    if (std::abs(excess) <= kMeanTolerance * std::min({below, above, std::sqrt(whole_.variance)}))
      return;
    (excess > 0 ? too_high : too_low) = slope_;
    const double logit_excess = std::log(below / mean * (limit_ - mean) / above);
    slope_ -= logit_excess * below * above / (limit_ * whole_.variance);
    const bool bracketed = too_low < slope_ && slope_ < too_high;
    if (!bracketed) slope_ = (too_low + too_high) / 2;
  }
  throw std::runtime_error("an entry's law did not reach its mean");
}

DampedGeometric::Part DampedGeometric::part_from(double first) const {
  const double mode = std::clamp(std::round(mean_ + slope_ / curvature_), first, limit_);
  const double slope = slope_ - curvature_ * (mode - mean_);
  const double root = std::sqrt(slope * slope + 2 * kFoldsSummed * curvature_);
  const auto reach = [&](double descent, double room) {
    return std::min(room, std::floor(2 * kFoldsSummed / (root + descent)) + 1);
  };
  const double low = -reach(slope, mode - first);
  const double high = reach(-slope, limit_ - mode);
  const PowerSums sums = high - low < kMostTermsSummed
                             ? sum_each_term(slope, curvature_, low, high)
                             : sum_by_blocks(slope, curvature_, low, high);
  const double offset = sums.first / sums.zeroth;
  return {mode, sums.zeroth, offset, sums.second / sums.zeroth - offset * offset};
}

double DampedGeometric::log_upper_tail(Degree weight) const {
  const Part tail = part_from(static_cast<double>(weight));
  const double midway = (tail.mode + whole_.mode) / 2 - mean_;
  const double log_ratio = (tail.mode - whole_.mode) * (slope_ - curvature_ * midway);
  return log_ratio + std::log(tail.mass / whole_.mass);
}

}  // namespace mgmoments::estimators
