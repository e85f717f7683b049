#include "mgmoments/bench/scoring/errors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "mgmoments/bench/scoring/node_pairs.hpp"

// The noise of N independent cells has no direction with more than 1 / sqrt(N) of its variance.
// The bounds take the estimator's own error to lie along such a direction, where noise can hide it.
namespace mgmoments::bench {
namespace {

constexpr double kAbsoluteNormalVariance = 1 - 2 / std::numbers::pi;
/// The 95% point of Student's t with 15 degrees of freedom, the fewest that standard errors have.
constexpr double kBoundDeviates = 1.753;

/// E|shift + Z| for a standard normal Z.
double folded_mean(double shift) {
  return shift * std::erf(shift / std::numbers::sqrt2) + noise_floor(std::exp(-shift * shift / 2));
}

/// The largest mean error, in mean standard errors, that could have shown as little as `shown`.
/// folded_mean() is convex, so an error shows least where it is spread as the noise is.
double largest_shift(double shown, double cells) {
  const auto least_shown = [cells](double shift) {
    const double slope = std::erf(shift / std::numbers::sqrt2);
    const double variance = slope * slope / std::sqrt(cells) + kAbsoluteNormalVariance / cells;
    return folded_mean(shift) - kBoundDeviates * std::sqrt(std::min(variance, 1.0));
  };
  // Showing less than the floor is luck, which must not narrow the bound.
  shown = std::max(shown, folded_mean(0));
  double low = 0;
  double high = shown + kBoundDeviates;
  for (int halving = 0; halving < 50; ++halving) {
    const double middle = (low + high) / 2;
    (least_shown(middle) > shown ? high : low) = middle;
  }
  return high;
}

/// Weighted sums of a power of the errors, and of the same power of the truth's standard errors.
struct ErrorSums {
  double error = 0;
  double noise = 0;
  double noise_squares = 0;

  void add(double cell_error, double cell_noise) {
    error += cell_error;
    noise += cell_noise;
    noise_squares += cell_noise * cell_noise;
  }

  /// No more than the cells would be worth with no correlation at all.
  double independent(double cells) const {
    return noise_squares > 0 ? std::min(cells, noise * noise / noise_squares) : 1;
  }
};

Measure absolute_measure(const ErrorSums& sums, double total, std::optional<double> cells) {
  const double value = sums.error / total;
  const double noise = sums.noise / total;
  const double floor = noise_floor(noise);
  // Over few cells the noise does not average out, and twice the floor comes by chance.
  const double chance =
      noise * std::sqrt(kAbsoluteNormalVariance / sums.independent(cells.value_or(INFINITY)));
  const double threshold = floor + std::max(floor, 5 * chance);
  const double bound =
      noise > 0 ? noise * largest_shift(value / noise, sums.independent(cells.value_or(1))) : value;
  return {value, value >= threshold, threshold, bound};
}

Measure root_measure(const ErrorSums& squares, double total, std::optional<double> known_cells) {
  const double variance = squares.noise / total;
  const double square = std::max(squares.error / total - variance, 0.0);
  const double direction = variance / std::sqrt(squares.independent(known_cells.value_or(1)));
  // Noise alone passes this once in a thousand times, if it lies along one direction.
  const double threshold = 10 * direction;
  // The larger root of (x - square)^2 = z^2 (4 x direction + 2 direction^2).
  const double reach = 2 * kBoundDeviates * kBoundDeviates * direction;
  const double bound = square + reach + std::sqrt(reach * (reach + 2 * square + direction));
  return {std::sqrt(square), square >= threshold, std::sqrt(threshold), std::sqrt(bound)};
}

/// Noise adds to an error about in quadrature. One that is lost in the noise may be anything
/// below it, so it is taken for a quarter of the floor.
std::optional<double> resolving_factor(const Measure& mean, double floor) {
  if (mean.resolved || !std::isfinite(floor)) return std::nullopt;
  const double own = std::max(mean.value * mean.value - floor * floor, floor * floor / 16);
  constexpr double kMargin = 0.8;
  return kMargin * std::sqrt(own / (mean.threshold * mean.threshold - floor * floor));
}

/// |estimate - truth| over the node pairs of one class pair.
struct Deviation {
  double sum = 0;
  double squares = 0;
  double max = 0;

  void add(double estimate, double truth, double pairs) {
    const double gap = std::abs(estimate - truth);
    if (gap <= 1e-12 * truth) return;  // rounding
    sum += pairs * gap;
    squares += pairs * gap * gap;
    max = std::max(max, gap);
  }
};

PairTable<Deviation> node_deviations(const DegreeSequence& degrees, const ClassMatrix& truth,
                                     const PairTable<double>& estimate) {
  auto deviations = degrees.pairs().table(Deviation());
  for_each_node_pair(degrees, [&](std::size_t i, std::size_t j, std::size_t a, std::size_t b) {
    deviations(a, b).add(estimate(i, j), truth(a, b), 1);
  });
  return deviations;
}

}  // namespace

double noise_floor(double mean_se) {
  return std::sqrt(2 / std::numbers::pi) * mean_se;
}

std::optional<Errors> measure_errors(const DegreeSequence& degrees, const ClassMatrix& truth,
                                     const ClassMatrix& standard_errors,
                                     const PairTable<double>& estimate, Indexing indexing,
                                     std::optional<double> independent_cells) {
  const bool by_node = indexing == Indexing::kByNode;
  const auto deviations =
      by_node ? node_deviations(degrees, truth, estimate) : PairTable<Deviation>();
  ErrorSums relative;
  ErrorSums squared;
  ErrorSums absolute;
  double all_pairs = 0;
  double mass = 0;
  double cells = 0;
  Measure max{.value = 0, .bound = 0};
  double noise_at_max = 0;
  const ClassPairs geometry = degrees.pairs();
  geometry.for_each([&](std::size_t a, std::size_t b) {
    const auto pairs = static_cast<double>(geometry.count(a, b));
    const double value = truth(a, b);
    if (!(value > 0)) return;
    const double noise = standard_errors.empty() ? 0 : standard_errors(a, b) / value;
    Deviation gaps = by_node ? deviations(a, b) : Deviation();
    if (!by_node) gaps.add(estimate(a, b), value, pairs);
    relative.add(gaps.sum / value, pairs * noise);
    squared.add(gaps.squares / (value * value), pairs * noise * noise);
    absolute.add(gaps.sum, pairs * noise * value);
    all_pairs += pairs;
    mass += pairs * value;
    cells += 1;
    // Only the one cell whose true error is largest must not be hidden by its noise.
    max.bound = std::max(max.bound, gaps.max / value + kBoundDeviates * noise);
    if (gaps.max / value >= max.value) {
      max.value = gaps.max / value;
      noise_at_max = noise;
    }
  });
  if (cells == 0) return std::nullopt;
  // The largest of that many normal deviates, with room for standard errors that are estimates.
  max.threshold = (std::sqrt(2 * std::log(2 * cells)) + 3) * noise_at_max;
  max.resolved = max.value >= max.threshold;
  const Measure mean = absolute_measure(relative, all_pairs, independent_cells);
  const double floor = noise_floor(relative.noise / all_pairs);
  return Errors{.mean = mean,
                .rms = root_measure(squared, all_pairs, independent_cells),
                .max = max,
                .mass = absolute_measure(absolute, mass, independent_cells),
                .noise_floor = floor,
                .resolving_factor = resolving_factor(mean, floor)};
}

ClassMatrix class_means(const DegreeSequence& degrees, const PairTable<double>& by_node) {
  const ClassPairs pairs = degrees.pairs();
  ClassMatrix sums = pairs.table(0.0);
  for_each_node_pair(degrees, [&](std::size_t i, std::size_t j, std::size_t a, std::size_t b) {
    sums(a, b) += by_node(i, j);
  });
  return pairs.tabulate([&](std::size_t a, std::size_t b) {
    return sums(a, b) / static_cast<double>(pairs.count(a, b));
  });
}

}  // namespace mgmoments::bench
