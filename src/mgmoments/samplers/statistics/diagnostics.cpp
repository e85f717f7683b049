#include "mgmoments/samplers/statistics/diagnostics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace mgmoments::samplers {
namespace {

template <typename Value>
MeanWithError mean_over_groups(std::size_t groups, const Value& value) {
  // About the first value, so that equal values have a variance of exactly 0.
  const double origin = value(0);
  double sum = 0;
  double squares = 0;
  for (std::size_t group = 1; group < groups; ++group) {
    const double offset = value(group) - origin;
    sum += offset;
    squares += offset * offset;
  }
  const auto count = static_cast<double>(groups);
  return {origin + sum / count, std::max(0.0, squares - sum * sum / count) / (count * (count - 1))};
}

}  // namespace

MeanWithError mean_with_error(std::span<const double> values) {
  return mean_over_groups(values.size(), [&](std::size_t group) { return values[group]; });
}

double rhat(const MeanWithError& chain_means, double mean_square, double chains, double draws) {
  if (chain_means.variance == 0) return 1;
  const double between = chain_means.variance * chains;
  const double within =
      mean_square - chain_means.mean * chain_means.mean - between * (chains - 1) / chains;
  if (within <= 0 || draws < 2) return std::numeric_limits<double>::infinity();
  return std::sqrt((draws - 1) / draws * (1 + between / within));
}

double autocorrelation_time(const MeanWithError& chain_means, double mean_square, double chains,
                            double draws) {
  const double variance = mean_square - chain_means.mean * chain_means.mean;
  return variance > 0 ? chains * draws / effective_samples(chain_means, variance) : 0;
}

double effective_samples(const MeanWithError& estimate, double variance) {
  return estimate.variance > 0 ? variance / estimate.variance
                               : std::numeric_limits<double>::infinity();
}

MeanWithError mean_of_sums(std::span<const double> plain, std::span<const double> control) {
  return mean_over_groups(plain.size(),
                          [&](std::size_t group) { return plain[group] + control[group]; });
}

Controlled controlled_mean(std::span<const double> plain, std::span<const double> control) {
  const MeanWithError alone = mean_with_error(plain);
  const MeanWithError whole = mean_of_sums(plain, control);
  if (whole.variance < alone.variance / 2) return {whole, true};

  const MeanWithError controls = mean_with_error(control);
  const auto count = static_cast<double>(plain.size());
  const double squares = controls.variance * count * (count - 1);
  const double products =
      (whole.variance - alone.variance - controls.variance) / 2 * count * (count - 1);
  const MeanWithError regressed = mean_over_groups(plain.size(), [&](std::size_t group) {
    const double own_control = (control[group] - controls.mean) * count / (count - 1);
    const double other_squares = squares - own_control * (control[group] - controls.mean);
    const double other_products = products - own_control * (plain[group] - alone.mean);
    const bool varies = other_squares > 1e-6 * squares;
    return plain[group] - (varies ? other_products / other_squares : 0) * control[group];
  });
  // A slight gain is as likely to be luck, which would understate the error.
  return {regressed.variance < 0.8 * alone.variance ? regressed : alone, false};
}

}  // namespace mgmoments::samplers
