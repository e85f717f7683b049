#include "mgmoments/samplers/statistics/mixing.hpp"

#include <algorithm>
#include <cmath>

#include "mgmoments/core/pair_table.hpp"
#include "mgmoments/samplers/statistics/diagnostics.hpp"

namespace mgmoments::samplers {
namespace {

/// One probe in every chain, about a common origin.
struct ProbeSummary {
  std::vector<double> means;
  std::vector<double> drifts;  ///< the newer windows' mean less the older ones'
  double mean_square = 0;
  double draws = 0;
  double older_draws = 0;
  double jumps = 0;
  double jump_count = 0;
};

ProbeSummary summarize_probe(std::span<const ProbeLog> logs, std::size_t probe) {
  const double origin = logs.front().series(0, probe, 0).origin;
  ProbeSummary summary;
  for (const ProbeLog& log : logs) {
    for (std::size_t chain = 0; chain < log.chains(); ++chain) {
      std::array<double, 2> sums{};
      std::array<double, 2> counts{};
      for (std::size_t window = 0; window < ProbeLog::kWindows; ++window) {
        const ProbeLog::Series& series = log.series(window, probe, chain);
        const double shift = series.origin - origin;
        const std::size_t half = 2 * window / ProbeLog::kWindows;
        sums[half] += series.sum + shift * series.count;
        counts[half] += series.count;
        summary.mean_square += series.squares + shift * (2 * series.sum + shift * series.count);
        summary.jumps += series.jumps;
        summary.jump_count += series.count - 1;
      }
      summary.older_draws = counts[0];
      summary.draws = counts[0] + counts[1];
      summary.means.push_back((sums[0] + sums[1]) / summary.draws);
      summary.drifts.push_back(sums[1] / counts[1] - sums[0] / counts[0]);
    }
  }
  summary.mean_square /= summary.draws * static_cast<double>(summary.means.size());
  return summary;
}

/// A probe that is the same in nearly all chains is a rare event, whose R-hat is noise.
bool tells_chains_apart(std::vector<double> means) {
  const auto middle = means.begin() + std::ssize(means) / 2;
  std::ranges::nth_element(means, middle);
  return 4 * std::ranges::count(means, *middle) <= 3 * std::ssize(means);
}

/// A few chains may drift alike by chance, so the error is at least that of independent draws.
bool is_drifting(const ProbeSummary& summary, double variance) {
  constexpr double kMostDrift = 4;  // standard errors; a false alarm only prolongs the warm-up
  const MeanWithError drift = mean_with_error(summary.drifts);
  const double if_independent =
      variance * (1 / summary.older_draws + 1 / (summary.draws - summary.older_draws)) /
      static_cast<double>(summary.drifts.size());
  return drift.mean * drift.mean >
         kMostDrift * kMostDrift * std::max(drift.variance, if_independent);
}

/// The correlation from one draw to the next, of a series that decays exponentially. The jumps
/// measure it closely, but miss a faint slow part. The spread of the chains' means holds that part,
/// but is noisy, so it counts by as much as chance cannot explain.
double correlation_of(const ProbeSummary& summary, double variance, double time) {
  const double by_jumps = 1 - summary.jumps / (2 * summary.jump_count * variance);
  const double noise = std::sqrt(2 / static_cast<double>(summary.means.size() - 1));
  const double least_time = time / (1 + 2 * noise);
  return std::max(by_jumps, (least_time - 1) / (least_time + 1));
}

/// By multiplying, which gives the same bits everywhere.
std::uint64_t draws_to_forget(double correlation, double most_draws) {
  constexpr double kMostCorrelation = 0.02;
  std::uint64_t draws = 1;
  for (double left = correlation;
       left > kMostCorrelation && static_cast<double>(draws) < most_draws; left *= correlation) {
    ++draws;
  }
  return draws;
}

}  // namespace

ProbeLog::ProbeLog(std::size_t bands, std::size_t chains)
    : chains_(chains), probes_(2 * triangle_size(bands)), series_(kWindows * probes_ * chains_) {}

void ProbeLog::next_window() {
  const auto kept = std::shift_left(series_.begin(), series_.end(),
                                    std::ssize(series_) / std::ptrdiff_t{kWindows});
  std::fill(kept, series_.end(), Series{});
}

void ProbeLog::add(std::span<const double> values) {
  Series* series = &series_[(kWindows - 1) * probes_ * chains_];
  for (const double value : values) {
    if (series->count == 0) series->origin = value;
    const double offset = value - series->origin;
    series->jumps += (offset - series->last) * (offset - series->last);
    series->last = offset;
    series->count += 1;
    series->sum += offset;
    series->squares += offset * offset;
    ++series;
  }
}

Mixing judge_mixing(std::span<const ProbeLog> logs) {
  Mixing mixing;
  for (std::size_t probe = 0; probe < logs.front().probes(); ++probe) {
    const ProbeSummary summary = summarize_probe(logs, probe);
    const MeanWithError means = mean_with_error(summary.means);
    const double variance = summary.mean_square - means.mean * means.mean;
    if (is_drifting(summary, variance)) mixing.mixed = false;
    if (!tells_chains_apart(summary.means)) continue;

    const auto chains = static_cast<double>(summary.means.size());
    mixing.max_rhat =
        std::max(mixing.max_rhat, rhat(means, summary.mean_square, chains, summary.draws));
    const double time = autocorrelation_time(means, summary.mean_square, chains, summary.draws);
    mixing.autocorrelation_time = std::max(mixing.autocorrelation_time, time);
    mixing.spacing =
        std::max(mixing.spacing,
                 draws_to_forget(correlation_of(summary, variance, time), 2 * summary.draws));
  }
  mixing.mixed = mixing.mixed && mixing.max_rhat <= kMostRhat;
  return mixing;
}

}  // namespace mgmoments::samplers
