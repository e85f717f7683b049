#include "mgmoments/bench/scoring/errors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mgmoments::bench {
namespace {

constexpr double kAbsoluteNormalVariance = 1 - 2 / std::numbers::pi;

/// A weighted sum of absolute errors, beside what the truth's noise alone would make of it.
class ErrorSum {
 public:
  void add(double error, double standard_error) {
    error_ += error;
    noise_ += standard_error;
    noise_squares_ += standard_error * standard_error;
  }

  double error() const { return error_; }
  double floor() const { return noise_floor(noise_); }
  bool resolved() const { return error_ >= threshold(); }

  /// Noise adds to an error about in quadrature. One that is lost in the noise may be anything
  /// below it, so it is taken for a quarter of the floor.
  std::optional<double> resolving_factor() const {
    if (resolved() || !std::isfinite(noise_)) return std::nullopt;
    const double floor_squared = floor() * floor();
    const double own = std::max(error_ * error_ - floor_squared, floor_squared / 16);
    constexpr double kMargin = 0.8;
    return kMargin * std::sqrt(own / (threshold() * threshold() - floor_squared));
  }

 private:
  /// Over few class pairs the noise does not average out, and twice the floor comes by chance.
  double threshold() const {
    return floor() + std::max(floor(), 5 * std::sqrt(kAbsoluteNormalVariance * noise_squares_));
  }

  double error_ = 0;
  double noise_ = 0;
  double noise_squares_ = 0;
};

/// A difference within rounding is none.
double gap_between(double estimate, double truth) {
  const double gap = std::abs(estimate - truth);
  return gap <= 1e-12 * truth ? 0 : gap;
}

/// |estimate - truth| over the node pairs of one class pair.
struct Deviation {
  double sum = 0;
  double max = 0;
};

PairTable<Deviation> node_deviations(const DegreeSequence& degrees, const ClassMatrix& truth,
                                     const PairTable<double>& estimate) {
  auto deviations = degrees.pairs().table(Deviation());
  for (std::size_t i = 0; i < degrees.node_count(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const std::size_t a = degrees.class_of(i);
      const std::size_t b = degrees.class_of(j);
      const double gap = gap_between(estimate(i, j), truth(a, b));
      Deviation& deviation = deviations(a, b);
      deviation.sum += gap;
      deviation.max = std::max(deviation.max, gap);
    }
  }
  return deviations;
}

}  // namespace

double noise_floor(double mean_se) {
  return std::sqrt(2 / std::numbers::pi) * mean_se;
}

std::optional<Errors> measure_errors(const DegreeSequence& degrees, const ClassMatrix& truth,
                                     const ClassMatrix& standard_errors,
                                     const PairTable<double>& estimate, Indexing indexing) {
  const bool by_node = indexing == Indexing::kByNode;
  const auto deviations =
      by_node ? node_deviations(degrees, truth, estimate) : PairTable<Deviation>();
  ErrorSum relative;
  ErrorSum absolute;
  double all_pairs = 0;
  double mass = 0;
  double cells = 0;
  double max = 0;
  double noise_at_max = 0;
  const ClassPairs geometry = degrees.pairs();
  geometry.for_each([&](std::size_t a, std::size_t b) {
    const auto pairs = static_cast<double>(geometry.count(a, b));
    const double value = truth(a, b);
    if (!(value > 0)) return;
    const double noise = standard_errors.empty() ? 0 : standard_errors(a, b);
    const double largest = by_node ? deviations(a, b).max : gap_between(estimate(a, b), value);
    const double sum = by_node ? deviations(a, b).sum : pairs * largest;
    relative.add(sum / value, pairs * noise / value);
    absolute.add(sum, pairs * noise);
    all_pairs += pairs;
    mass += pairs * value;
    cells += 1;
    if (largest / value >= max) {
      max = largest / value;
      noise_at_max = noise / value;
    }
  });
  if (cells == 0) return std::nullopt;
  // The largest of that many normal deviates, with room for standard errors that are estimates.
  const double chance_deviates = std::sqrt(2 * std::log(2 * cells)) + 3;
  return Errors{.mean = relative.error() / all_pairs,
                .max = max,
                .mass = absolute.error() / mass,
                .noise_floor = relative.floor() / all_pairs,
                .mean_resolved = relative.resolved(),
                .max_resolved = max >= chance_deviates * noise_at_max,
                .mass_resolved = absolute.resolved(),
                .resolving_factor = relative.resolving_factor()};
}

ClassMatrix class_means(const DegreeSequence& degrees, const PairTable<double>& by_node) {
  const ClassPairs pairs = degrees.pairs();
  ClassMatrix sums = pairs.table(0.0);
  for (std::size_t i = 0; i < degrees.node_count(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      sums(degrees.class_of(i), degrees.class_of(j)) += by_node(i, j);
    }
  }
  return pairs.tabulate([&](std::size_t a, std::size_t b) {
    return sums(a, b) / static_cast<double>(pairs.count(a, b));
  });
}

}  // namespace mgmoments::bench
