#include "mgmoments/bench/case_truth.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mgmoments/bench/scoring/scores.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/runs/sample_file.hpp"

namespace mgmoments::bench {
namespace {

/// In the counter's steps. Sampling to the default accuracy seldom takes less time.
constexpr std::int64_t kTruthCount = 4 * estimators::kCheapCount;

std::optional<Result> saved_count(const Case& current, const std::filesystem::path& path) {
  if (!current.may_count || !std::filesystem::exists(path)) return std::nullopt;
  try {
    const io::ResultFile file(path);
    if (file.read_record().sampling) return std::nullopt;
    return read_truth(path, current.source.network.space);
  } catch (const InputError&) {
    return std::nullopt;  // resuming it says what is wrong
  }
}

bool holds_own_run(const Case& current, const std::filesystem::path& path,
                   const samplers::Registry& samplers) {
  try {
    runs::check_resumable(current.source.network, current.sampling, path, samplers);
    return std::filesystem::exists(path);
  } catch (const InputError&) {
    return false;
  }
}

std::optional<Result> count_if_cheap(const Network& network, const Monitor& monitor) {
  const Stopwatch stopwatch;
  auto counted = estimators::exact_if_cheap(network.space, kTruthCount, monitor);
  if (!counted) return std::nullopt;
  Result truth = submission_by_class(network, std::move(counted->moments)).result;
  truth.method = "exact";
  truth.indicators = std::move(counted->indicators);
  truth.wall_seconds = stopwatch.wall_seconds();
  truth.cpu_seconds = stopwatch.cpu_seconds();
  return truth;
}

runs::SampleOptions sampling_of(const Case& current, const RunOptions& options) {
  runs::SampleOptions sampling = current.sampling;
  sampling.threads = options.threads;
  sampling.ranks = options.ranks;
  return sampling;
}

/// The draws that should resolve the next of these errors; nothing if all are resolved.
std::optional<std::uint64_t> draws_to_resolve(const Result& truth,
                                              const std::vector<const Submission*>& estimates) {
  double factor = 0;
  for (const Submission* estimate : estimates) {
    const auto errors = moment_errors(truth, *estimate, &Moments::omega);
    if (errors) factor = std::max(factor, errors->resolving_factor.value_or(0));
  }
  // Where the degrees fix omega, what is left of its standard errors is rounding.
  if (factor == 0 || truth.sampling->accuracy.mean_error == 0) return std::nullopt;
  // Each look saves the file, and an error that is lost in the noise foretells little.
  const double growth = std::clamp(1 / (factor * factor), 2.0, 8.0);
  return std::llround(std::ceil(growth * static_cast<double>(most_draws(*truth.sampling))));
}

}  // namespace

void check_truth_file(const Case& current, const std::filesystem::path& path,
                      const samplers::Registry& samplers) {
  if (saved_count(current, path)) return;
  runs::check_resumable(current.source.network, current.sampling, path, samplers);
}

CaseTruth case_truth(const Case& current, const std::filesystem::path& path,
                     const RunOptions& options, const samplers::Registry& samplers,
                     const Monitor& monitor) {
  const Network& network = current.source.network;
  std::optional<Result> counted = saved_count(current, path);
  bool reused = counted.has_value();
  if (!counted && current.may_count && !holds_own_run(current, path, samplers)) {
    counted = count_if_cheap(network, monitor);
  }
  if (counted) {
    // The same degrees may have come with other names or another credit.
    counted->labels = network.labels;
    counted->provenance = network.provenance;
    io::write_result({path, reused || options.force}, *counted);
    return {std::move(*counted), reused};
  }
  Result sampled = runs::sample_to_file(
      network, sampling_of(current, options), path,
      {.resume = true, .force = options.force, .on_reuse = [&] { reused = true; }}, samplers,
      monitor);
  return {std::move(sampled), reused};
}

void resolve_errors(CaseTruth& truth, const std::vector<const Submission*>& estimates,
                    double seconds, const Case& current, const std::filesystem::path& path,
                    const RunOptions& options, const samplers::Registry& samplers,
                    const Monitor& monitor) {
  if (!truth.result.sampling || current.falls_short(truth.result)) return;
  const Stopwatch started;
  runs::SampleOptions sampling = sampling_of(current, options);
  const Monitor without_notes{.progress = monitor.progress,
                              .stop_requested = monitor.stop_requested};
  const auto carry_on_to = [&](std::uint64_t draws) {
    sampling.draws = draws;
    truth = {runs::sample_to_file(current.source.network, sampling, path, {.resume = true},
                                  samplers, without_notes)};
  };
  while (const auto draws = draws_to_resolve(truth.result, estimates)) {
    const double left = seconds - started.wall_seconds();
    if (left <= 0 || monitor.stop_requested()) return;
    sampling.time_limit = left;
    carry_on_to(*draws);
    if (const std::uint64_t reached = most_draws(*truth.result.sampling); reached < *draws) {
      carry_on_to(reached - 1);  // a run that is past its goal is saved again, as finished
      return;
    }
  }
}

}  // namespace mgmoments::bench
