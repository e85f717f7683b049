#include "mgmoments/estimators/solver/unknowns.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>

namespace mgmoments::estimators {
namespace {

constexpr double kMaxGrowth = 8;
constexpr double kMildStep = 0.1;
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

// exp(t) as a fraction and a power of two.
std::pair<double, int> split_exp(double t) {
  const double doublings = std::round(t / std::numbers::ln2);
  return {small_exp(t - doublings * std::numbers::ln2), static_cast<int>(doublings)};
}

double portable_expm1(double t) {
  if (std::abs(t) > 0.5) {
    const auto [fraction, exponent] = split_exp(std::clamp(t, -300.0, 300.0));
    return std::ldexp(fraction, exponent) - 1;
  }
  double sum = 1;
  for (int term = 18; term > 1; --term) sum = 1 + sum * t / term;
  return sum * t;
}

void clear_fixed_cells(const FreePart& part, std::size_t a, std::size_t end, double* row) {
  for (std::size_t b = 0; !part.cells.empty() && b < end; ++b) {
    if (!part.is_free(a, b)) row[b] = 0;
  }
  const std::size_t twin = part.twin_of(a);
  if (twin < end && !part.is_free(a, twin)) row[twin] = 0;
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
    const std::size_t end = split_.row_end(a);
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
  std::vector<double> gaps = part.ends_in(FreePart::Cell::kFree);
  double all_edges = 0;
  double all_gaps = 0;
  for (std::size_t a = 0; a < part.classes.size(); ++a) {
    const auto degree = static_cast<double>(part.classes[a].degree);
    gaps[a] += part.law().s() * degree;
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
    const auto [factor, doublings] = split_exp(rise);
    tried_[a].fraction = std::frexp(kept_[a].fraction * factor, &tried_[a].exponent);
    tried_[a].exponent += kept_[a].exponent + doublings;
  }
  const FreePart& part = split_.part;
  const EntryLaw law = part.law();
  const auto mean = [&](std::size_t a, std::size_t b) {
    const int exponent = std::clamp(tried_[a].exponent + tried_[b].exponent, -kLargestOddsExponent,
                                    kLargestOddsExponent);
    return law.mean(tried_[a].fraction * tried_[b].fraction * power_of_two(exponent));
  };
  // Where x fits a double its products have the same bits, and are several times quicker.
  const bool moderate = std::ranges::all_of(
      tried_, [](const Scaled& x) { return std::abs(x.exponent) < kLargestOddsExponent / 2; });
  const std::vector<double> plain = unscaled(tried_);
  for (std::size_t a = part.columns; a < split_.rest.size(); ++a) {
    const std::size_t end = split_.row_end(a);
    double* row = &means(a, 0);
    if (const double own = plain[a]; moderate) {
      for (std::size_t b = 0; b < end; ++b) row[b] = law.mean(own * plain[b]);
    } else {
      for (std::size_t b = 0; b < end; ++b) row[b] = mean(a, b);
    }
    clear_fixed_cells(part, a, end, row);
  }
  if (part.has_sides()) return true;
  // A matching has half as many ways to make a loop.
  const double share = !split_.has_hub && part.model.is_stubs() ? 0.5 : 1;
  for (std::size_t a = 0; a < with_hub.size(); ++a) {
    with_hub[a] = share * mean(split_.has_hub ? split_.hub_class : a, a);
  }
  clear_fixed_cells(part, split_.hub_class, with_hub.size(), with_hub.data());
  return true;
}

std::vector<double> Fugacities::unscaled(const std::vector<Scaled>& scaled) {
  std::vector<double> x;
  x.reserve(scaled.size());
  for (const auto& [fraction, exponent] : scaled) x.push_back(std::ldexp(fraction, exponent));
  return x;
}

ScaledMeans::ScaledMeans(const HubSplit& split)
    : split_(split), base_(split.rest.size() + 1), kept_(base_), tried_(base_) {}

// Without a hub a heavy geometric entry's two falls cancel, so they must stay small.
void ScaledMeans::keep_step() {
  starts_anew_ = !split_.has_hub && split_.part.law().s() > 0;
  kept_ = starts_anew_ ? std::vector<double>(kept_.size()) : tried_;
}

bool ScaledMeans::try_step(const std::vector<double>& step, double length, ClassMatrix& means,
                           std::vector<double>& with_hub) {
  const double s = split_.part.law().s();
  std::vector<double> z(tried_.size());
  bool is_mild = s <= 0;
  for (std::size_t a = 0; a < kept_.size(); ++a) {
    tried_[a] = kept_[a] + length * step[a];
    if (!std::isfinite(tried_[a])) return false;
    z[a] = portable_expm1(tried_[a] - base_[a]);
    is_mild = is_mild && std::abs(z[a]) < kMildStep;
  }
  if (std::exchange(starts_anew_, false)) {
    std::swap(saved_, means);
    saved_with_hub_ = with_hub;
  } else if (saved_.empty()) {
    saved_with_hub_ = with_hub;
    if (is_mild) base_ = tried_;
    if (!is_mild) saved_ = means;
  }
  const ClassMatrix& source = saved_.empty() ? means : saved_;
  const double most = s < 0 ? 1 : std::numeric_limits<double>::infinity();
  std::size_t outside = 0;
  // `fall` is 1 less than what divides the odds.
  const auto scaled = [&outside, s, most](double mean, double fall) {
    const double divisor = 1 + (1 + s * mean) * fall;
    outside += divisor > 0 ? 0 : 1;
    return std::min(mean / divisor, most);
  };
  for (std::size_t a = split_.part.columns; a < split_.rest.size(); ++a) {
    const double own = compound(z[a], z.back());
    const double* given = &source(a, 0);
    double* row = &means(a, 0);
    for (std::size_t b = 0, end = split_.row_end(a); b < end; ++b) {
      row[b] = scaled(given[b], compound(own, z[b]));
    }
  }
  for (std::size_t a = 0; split_.ends_with_hub > 0 && a < with_hub.size(); ++a) {
    with_hub[a] = scaled(saved_with_hub_[a], split_.has_hub ? z[a] : compound(z[a], z[a]));
  }
  return outside == 0;
}

ClassMatrix geometric_start(const FreePart& part) {
  std::vector<double> z = part.ends_in(FreePart::Cell::kFree);
  double places = 0;
  for (std::size_t a = 0; a < z.size(); ++a) {
    places += static_cast<double>(part.classes[a].size) * z[a];
  }
  const double density = 2 * static_cast<double>(edge_count(part.classes)) / places;
  const double scale = 1 / (1 + std::sqrt(1 + 1 / density));
  for (std::size_t a = 0; a < z.size(); ++a) {
    z[a] *= scale / static_cast<double>(part.classes[a].degree);
  }
  return part.pairs().tabulate([&](std::size_t a, std::size_t b) {
    return part.is_free(a, b) ? 1 / compound(z[part.is_loop(a) ? b : a], z[b]) : 0;
  });
}

}  // namespace mgmoments::estimators
