#include "mgmoments/estimators/solver/unknowns.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>

namespace mgmoments::estimators {
namespace {

constexpr double kMaxGrowth = 8;
constexpr double kLongestLogStep = 1e4;
constexpr int kLargestOddsExponent = 1000;

// With z = exp(t) - 1, this is the z of a sum of exponents.
double compound(double z, double other) {
  return z + (1 + z) * other;
}

// exp(t) for |t| below 1, by its series: the library's last bit differs between machines.
double small_exp(double t) {
  double sum = 1;
  for (int term = 18; term > 0; --term) sum = 1 + sum * t / term;
  return sum;
}

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

}  // namespace

// Each edge at the hub, and each of the others, starts on its ends in proportion to degree.
HubMeans::HubMeans(const HubSplit& split)
    : split_(split),
      second_(split.rest.size() - 1),
      third_(split.rest.back().size > 1 ? second_ : second_ - 1) {
  const std::vector<double>& degree = split.degrees;
  const double stubs = split.hub_degree + 2 * split.rest_edges;
  for (std::size_t a = 0; a <= second_; ++a) kept_.push_back(split.hub_degree * degree[a] / stubs);
  kept_.push_back(2 * split.rest_edges * (degree[second_] / stubs) * (degree[third_] / stubs));
  tried_ = kept_;
}

// A mean is 1 / z, with z = 1 / (x_i x_j) - 1.
bool HubMeans::try_step(const std::vector<double>& step, double length, ClassMatrix& means,
                        std::vector<double>& with_hub) {
  std::vector<double> z(kept_.size());
  for (std::size_t a = 0; a < z.size(); ++a) {
    const double fall = a <= second_ ? step[a] : step[a] + (step[second_] + step[third_]);
    const double change = fall * -(1 + kept_[a]);
    tried_[a] = kept_[a] * std::clamp(1 + length * change, 1 / kMaxGrowth, kMaxGrowth);
    z[a] = 1 / tried_[a];
  }
  const double through_hub = compound(z[second_], z[third_]);
  const double shift = (z.back() - through_hub) / (1 + through_hub);
  shift_factor_ = (1 + z.back()) / (1 + through_hub);

  double least_z = z[0];
  for (std::size_t a = 0; a <= second_; ++a) {
    const double row_z = shift + shift_factor_ * z[a];
    const double row_factor = shift_factor_ * (1 + z[a]);
    const std::size_t end = ClassPairs(split_.rest).row_end(a);
    double* row = &means(a, 0);
    for (std::size_t b = 0; b < end; ++b) row[b] = 1 / (row_z + row_factor * z[b]);
    if (end > 0) least_z = std::min(least_z, z[end - 1]);
    if (end > 0 && !(row_z + row_factor * least_z > 0)) return false;
    with_hub[a] = tried_[a];
  }
  return true;
}

std::vector<double> HubMeans::x() const {
  const double hub_x = std::sqrt(shift_factor_);
  std::vector<double> x(split_.hub_class + 1, hub_x);
  for (std::size_t a = 0; a <= second_; ++a) x[a] = 1 / ((1 + 1 / kept_[a]) * hub_x);
  return x;
}

// Each node starts with the odds of its free entries, over the root of the odds of them all.
Fugacities::Fugacities(const HubSplit& split) : split_(split) {
  const FreePart& part = split.part;
  std::vector<double> gaps;
  double all_edges = 0;
  double all_gaps = 0;
  for (std::size_t a = 0; a < part.classes.size(); ++a) {
    const auto degree = static_cast<double>(part.classes[a].degree);
    gaps.push_back(-degree);
    for (std::size_t b = 0; b < part.classes.size(); ++b) {
      if (part.is_free(a, b)) gaps[a] += part.pairs().partners(a, b);
    }
    all_edges += static_cast<double>(part.classes[a].size) * degree;
    all_gaps += static_cast<double>(part.classes[a].size) * gaps[a];
  }
  for (std::size_t a = 0; a < gaps.size(); ++a) {
    const double odds = static_cast<double>(part.classes[a].degree) / gaps[a];
    kept_.push_back({odds * std::sqrt(all_gaps / all_edges), 0});
  }
  tried_ = kept_;
}

bool Fugacities::try_step(const std::vector<double>& step, double length, ClassMatrix& means,
                          std::vector<double>& with_hub) {
  for (std::size_t a = 0; a < kept_.size(); ++a) {
    const double hub_fall = -step.back() / 2;
    const double rise = -length * (a < split_.rest.size() ? step[a] - hub_fall : hub_fall);
    if (!(std::abs(rise) < kLongestLogStep)) return false;
    const double doublings = std::round(rise / std::numbers::ln2);
    const double factor = small_exp(rise - doublings * std::numbers::ln2);
    tried_[a].fraction = std::frexp(kept_[a].fraction * factor, &tried_[a].exponent);
    tried_[a].exponent += kept_[a].exponent + static_cast<int>(doublings);
  }
  const EntryLaw law = split_.part.law();
  const auto mean = [&](std::size_t a, std::size_t b) {
    if (!split_.part.is_free(a, b)) return 0.0;
    const int exponent = std::clamp(tried_[a].exponent + tried_[b].exponent, -kLargestOddsExponent,
                                    kLargestOddsExponent);
    return law.mean(tried_[a].fraction * tried_[b].fraction * power_of_two(exponent));
  };
  for_each_class_pair(split_.rest, [&](std::size_t a, std::size_t b) { means(a, b) = mean(a, b); });
  for (std::size_t a = 0; a < with_hub.size(); ++a) with_hub[a] = mean(split_.hub_class, a);
  return true;
}

std::vector<double> Fugacities::x() const {
  std::vector<double> x;
  x.reserve(kept_.size());
  for (const auto& [fraction, exponent] : kept_) x.push_back(std::ldexp(fraction, exponent));
  return x;
}

ScaledMeans::ScaledMeans(const HubSplit& split, ClassMatrix means)
    : split_(split), given_(std::move(means)), kept_(split.rest.size() + 1), tried_(kept_) {}

bool ScaledMeans::try_step(const std::vector<double>& step, double length, ClassMatrix& means,
                           std::vector<double>& with_hub) {
  for (std::size_t a = 0; a < kept_.size(); ++a) tried_[a] = kept_[a] + length * step[a];
  const double s = split_.part.law().s();
  bool inside = true;
  // `z` is 1 less than what divides the odds.
  const auto scaled = [&](double mean, double z) {
    const double divisor = 1 + (1 + s * mean) * z;
    inside = inside && divisor > 0;
    return s < 0 ? std::min(mean / divisor, 1.0) : mean / divisor;
  };
  std::vector<double> z(tried_.size());
  std::ranges::transform(tried_, z.begin(), [](double fall) { return std::expm1(fall); });
  for_each_class_pair(split_.rest, [&](std::size_t a, std::size_t b) {
    means(a, b) = scaled(given_(a, b), compound(compound(z[a], z.back()), z[b]));
  });
  for (std::size_t a = 0; a < with_hub.size(); ++a) {
    with_hub[a] = scaled(given_(split_.hub_class, a), z[a]);
  }
  return inside;
}

}  // namespace mgmoments::estimators
