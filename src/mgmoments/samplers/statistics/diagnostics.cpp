#include "mgmoments/samplers/statistics/diagnostics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace mgmoments::samplers {

MeanWithError mean_with_error(std::span<const double> values) {
  // About the first value, so that equal values have a variance of exactly 0, and in four parts,
  // which need not wait for each other.
  constexpr std::size_t kParts = 4;
  std::array<double, kParts> sums{};
  std::array<double, kParts> squares{};
  const double origin = values[0];
  const auto add = [&](std::size_t index, std::size_t part) {
    const double offset = values[index] - origin;
    sums[part] += offset;
    squares[part] += offset * offset;
  };
  std::size_t first = 0;
  for (; first + kParts <= values.size(); first += kParts) {
    for (std::size_t part = 0; part < kParts; ++part) add(first + part, part);
  }
  for (; first < values.size(); ++first) add(first, 0);
  const double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  const double square = (squares[0] + squares[1]) + (squares[2] + squares[3]);
  const auto count = static_cast<double>(values.size());
  return {origin + sum / count, std::max(0.0, square - sum * sum / count) / (count * (count - 1))};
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

}  // namespace mgmoments::samplers
