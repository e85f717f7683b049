#include "mgmoments/runs/merge.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "mgmoments/core/accuracy.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/core/version.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/runs/agreement.hpp"
#include "mgmoments/runs/truth.hpp"
#include "mgmoments/samplers/statistics/cell_correlation.hpp"
#include "mgmoments/samplers/statistics/diagnostics.hpp"

namespace mgmoments::runs {
namespace {

/// The weights follow the draws. Weights from the runs' own errors would favour the runs that
/// happened to see a rare pair least, and so bias it low.
double graphs_drawn(const Result& result) {
  double graphs = 0;
  for (const StreamRange& stream : result.sampling->streams) {
    graphs += static_cast<double>(stream.chains) * static_cast<double>(stream.draws);
  }
  return std::max(graphs, 1.0);
}

/// Weighs two independent estimates, of which the second has `share` of the draws.
struct Blend {
  double share = 0;

  /// Equal values stay exactly as they are.
  double mean(double first, double second) const { return first + share * (second - first); }
  double error(double first, double second) const {
    const double from_first = (1 - share) * first;
    const double from_second = share * second;
    return std::sqrt(from_first * from_first + from_second * from_second);
  }
};

void pool_cell(Result& pool, const Result& other, Blend blend, std::size_t a, std::size_t b) {
  Moments& means = pool.moments;
  Moments& errors = pool.sampling->standard_errors;
  const Moments& other_means = other.moments;
  const Moments& other_errors = other.sampling->standard_errors;

  // Variances pool, each about its own run's mean; their errors are (sigma + se)^2 - sigma^2.
  const double gap = other_means.omega(a, b) - means.omega(a, b);
  const auto square = [&](const Moments& of) { return of.sigma(a, b) * of.sigma(a, b); };
  const auto square_error = [&](const Moments& of, const Moments& se) {
    return se.sigma(a, b) * (2 * of.sigma(a, b) + se.sigma(a, b));
  };
  const double variance =
      blend.mean(square(means), square(other_means)) + blend.share * (1 - blend.share) * gap * gap;
  const double variance_error =
      blend.error(square_error(means, errors), square_error(other_means, other_errors));
  means.sigma(a, b) = std::sqrt(variance);
  errors.sigma(a, b) =
      variance_error > 0
          ? variance_error / (means.sigma(a, b) + std::sqrt(variance + variance_error))
          : 0;

  for (const auto matrix : {&Moments::omega, &Moments::chi}) {
    (means.*matrix)(a, b) = blend.mean((means.*matrix)(a, b), (other_means.*matrix)(a, b));
    (errors.*matrix)(a, b) = blend.error((errors.*matrix)(a, b), (other_errors.*matrix)(a, b));
  }
  Sampling& sampling = *pool.sampling;
  sampling.rhat(a, b) = std::max(sampling.rhat(a, b), other.sampling->rhat(a, b));
  sampling.effective_samples(a, b) = samplers::effective_samples(
      {means.omega(a, b), errors.omega(a, b) * errors.omega(a, b)}, variance);
}

/// How many independent cells the errors are worth: the fewer, and unknown if either is.
void pool_independent_cells(Result& pool, const Result& other) {
  const std::string name = samplers::kIndependentCells;
  if (pool.indicators.contains(name) && other.indicators.contains(name)) {
    pool.indicators[name] = std::min(pool.indicators[name], other.indicators.at(name));
  } else {
    pool.indicators.erase(name);
  }
}

RoundRecord last_round(const Result& result) {
  const auto& history = result.sampling->history;
  return history.empty() ? RoundRecord{.accuracy = {}, .max_rhat = 1} : history.back();
}

/// The indicator of a pool whose runs disagree: by how many standard errors, at the worst.
constexpr const char* kDisagreement = "disagreement_z";

/// What an earlier merge found, which more draws do not answer: 0 if nothing.
double earlier_disagreement(const Result& result) {
  if (const auto found = result.indicators.find(kDisagreement); found != result.indicators.end()) {
    return found->second;
  }
  // The first merged files have only a note for it, beyond those of their shortcomings.
  const bool is_noted = result.sampling->streams.size() > 1 &&
                        result.notes.size() > shortcomings_of_pool(result).size();
  return is_noted ? HUGE_VAL : 0;
}

struct MergeInput {
  std::filesystem::path path;
  std::uint64_t first_seed = 0;
};

void require_poolable(const Result& record, const std::string& name, const Result& first,
                      const std::string& first_name) {
  if (!record.sampling) throw InputError("{} is an estimate; only ground truths merge", name);
  if (record.space.model() != first.space.model()) {
    throw InputError("{} is for another model, the {}, than {}, which is for the {}", name,
                     record.space.model().words(), first_name, first.space.model().words());
  }
  if (record.space != first.space) {
    const bool reordered = record.space.classes() == first.space.classes();
    throw InputError("{} has {} than {}", name,
                     reordered ? "its degrees in another order" : "other degrees", first_name);
  }
  const std::uint64_t version = record.sampling->stream_version;
  if (record.method != first.method || version != first.sampling->stream_version) {
    throw InputError("{} is from {}, stream version {}, but {} is from {}, stream version {}", name,
                     record.method, version, first_name, first.method,
                     first.sampling->stream_version);
  }
  if (record.sampling->streams.front().draws == 0 && !record.space.has_single_graph()) {
    throw InputError(
        "{} stopped during warm-up, so it would bias the pool: resume it or leave it out", name);
  }
}

/// Checks the inputs against `first`, the record of the first one, and orders them by seed.
std::vector<MergeInput> survey_inputs(const std::vector<std::filesystem::path>& paths,
                                      const Result& first, const Monitor& monitor) {
  std::vector<MergeInput> inputs;
  std::map<std::uint64_t, std::string> holder_of_seed;
  for (const std::filesystem::path& path : paths) {
    const Result record = io::ResultFile(path).read_record();
    require_poolable(record, path.string(), first, paths.front().string());
    for (const StreamRange& stream : record.sampling->streams) {
      const auto [holder, is_new] = holder_of_seed.emplace(stream.seed, path.string());
      if (!is_new) {
        throw InputError("{} and {} both hold the chains of seed {}, which would count twice",
                         holder->second, path.string(), stream.seed);
      }
    }
    if (record.labels != first.labels) {
      monitor.note(fmt::format("{} names its nodes differently; the names of {} are kept",
                               path.string(), paths.front().string()));
    }
    inputs.push_back({path, record.sampling->streams.front().seed});
  }
  std::ranges::sort(inputs, {}, &MergeInput::first_seed);
  return inputs;
}

}  // namespace

void pool_into(Result& pool, const Result& other) {
  const Blend blend{graphs_drawn(other) / (graphs_drawn(pool) + graphs_drawn(other))};
  pool.space.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (!pool.space.is_fixed(a, b)) pool_cell(pool, other, blend, a, b);
  });
  pool.moments.beta = row_sums(pool.space, pool.moments.chi);
  pool_independent_cells(pool, other);
  pool.wall_seconds += other.wall_seconds;
  pool.cpu_seconds += other.cpu_seconds;

  Sampling& sampling = *pool.sampling;
  sampling.accuracy =
      accuracy_reached(pool.space, pool.moments.omega, sampling.standard_errors.omega);
  sampling.streams.insert(sampling.streams.end(), other.sampling->streams.begin(),
                          other.sampling->streams.end());
  ++sampling.streams.back().merges;
  for (const auto phase : {&PhaseSeconds::warm_up, &PhaseSeconds::moves, &PhaseSeconds::measuring,
                           &PhaseSeconds::reducing}) {
    sampling.phases.*phase += other.sampling->phases.*phase;
  }
  sampling.history = {{last_round(pool).draws + last_round(other).draws, sampling.accuracy,
                       std::max(last_round(pool).max_rhat, last_round(other).max_rhat),
                       pool.wall_seconds, pool.cpu_seconds}};
  sampling.traces.clear();
}

std::vector<std::string> shortcomings_of_pool(const Result& pool) {
  samplers::Summary summary;
  summary.accuracy = pool.sampling->accuracy;
  summary.max_rhat = last_round(pool).max_rhat;
  return shortcomings(summary, true);
}

Result merge_files(const std::vector<std::filesystem::path>& inputs,
                   const std::filesystem::path& output, const MergeOptions& options,
                   const Monitor& monitor) {
  if (inputs.size() < 2) throw InputError("merging needs two or more files");
  const Accuracy wanted = options.accuracy.value_or(Accuracy{});
  for (const double error : {wanted.mean_error, wanted.max_error}) {
    if (!(error > 0)) throw InputError("an error to reach must be above 0, not {}", error);
  }
  const io::OutputFile file(output, options.force);
  for (const std::filesystem::path& input : inputs) file.require_distinct_from(input);
  const Result first = io::ResultFile(inputs.front()).read_record();
  const std::vector<MergeInput> ordered = survey_inputs(inputs, first, monitor);

  Result pool = io::read_result(ordered.front().path);
  bool all_converged = pool.converged;
  double disagreement = earlier_disagreement(pool);
  std::vector<std::string> doubts;
  for (std::size_t index = 1; index < ordered.size(); ++index) {
    const std::string name = ordered[index].path.string();
    monitor.progress(
        {"merging", name, static_cast<double>(index) / static_cast<double>(ordered.size()), {}});
    const Result next = io::read_result(ordered[index].path);
    all_converged = all_converged && next.converged;
    disagreement = std::max(disagreement, earlier_disagreement(next));
    if (const auto omega = agreement_within_errors(pool, next).front();
        omega.rms_z > omega.rms_z_limit) {
      disagreement = std::max(disagreement, omega.rms_z);
      doubts.push_back(fmt::format(
          "the runs disagree: omega of seed {} lies {:.1f} standard errors from the runs before it",
          ordered[index].first_seed, omega.rms_z));
    }
    pool_into(pool, next);
  }

  pool.notes = shortcomings_of_pool(pool);
  if (disagreement > 0) {
    pool.indicators[kDisagreement] = disagreement;
    if (doubts.empty()) doubts.emplace_back("the runs of an earlier merge disagree");
    pool.notes.insert(pool.notes.end(), doubts.begin(), doubts.end());
  }
  pool.converged = pool.notes.empty() && (within(pool.sampling->accuracy, wanted) ||
                                          (all_converged && !options.accuracy));
  pool.labels = first.labels;
  pool.provenance = first.provenance;
  pool.program_version = program_version();
  io::write_result(file, pool);
  monitor.progress({});
  return pool;
}

}  // namespace mgmoments::runs
