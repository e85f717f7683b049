#include "mgmoments/runs/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/runs/truth.hpp"
#include "mgmoments/samplers/statistics/diagnostics.hpp"

namespace mgmoments::runs {
namespace {

using samplers::bytes_of_value;
using samplers::Detail;

/// Of the arrays that save() writes. Raise it whenever their meaning changes.
constexpr std::uint64_t kStateVersion = 4;
/// A warm-up longer than this measures too, so that stopping in it gives more than one draw.
constexpr std::uint64_t kProvisionalFrom = 64;

std::uint64_t first_round_draws(const samplers::Problem& problem, double autocorrelation_time) {
  // A small graph gets more, at no felt cost: its omega may be fixed while chi and sigma are not.
  return static_cast<std::uint64_t>(
      std::max({4.0, 2 * autocorrelation_time, 1000 / problem.distinct_edges}));
}

Setup set_up(const GraphSpace& space, const SampleOptions& options,
             const samplers::Registry& samplers, const Monitor& monitor) {
  const auto show_fit = [&](const Progress& fit) {
    monitor.progress({"planning", fit.detail, {}, {}});
  };
  show_fit({});
  Setup setup(space, options, samplers, Use::kTruth, {.progress = show_fit});
  monitor.progress({"starting", fmt::format("{} chains", setup.chains), {}, {}});
  return setup;
}

}  // namespace

Run::Run(const Network& network, SampleOptions options, const samplers::Registry& samplers,
         const samplers::StartingGraph& start, const Monitor& monitor)
    : network_(network),
      options_(std::move(options)),
      ranks_(options_.ranks != nullptr ? *options_.ranks : alone_),
      setup_(set_up(network.space, options_, samplers, monitor)),
      ensemble_(setup_, options_.threads, ranks_, start) {
  spent_.phases.warm_up = charge(since_construction_);
}

bool Run::finished() const {
  if (!setup_.has_chains()) return true;
  if (options_.draws) return position_.draws >= *options_.draws;
  const RoundRecord& latest = position_.latest;
  return position_.rounds > 0 && latest.draws == position_.draws &&
         latest.max_rhat <= samplers::kMostRhat && within(latest.accuracy, options_.accuracy);
}

void Run::step(std::uint64_t limit) {
  const std::uint64_t draws = choose_step(limit);
  const Stopwatch stopwatch;
  const bool is_warm = !warming_up();
  double move_share = 1;
  if (is_warm) {
    move_share = ensemble_.advance({.draws = draws, .measure = true});
  } else {
    warm_up(draws);
  }
  seconds_per_draw_ = stopwatch.wall_seconds() / static_cast<double>(draws);
  const double seconds = charge(stopwatch);
  if (!is_warm) {
    spent_.phases.warm_up += seconds;
    return;
  }
  spent_.phases.moves += seconds * move_share;
  spent_.phases.measuring += seconds * (1 - move_share);
  position_.draws += draws;
  if (position_.draws == position_.round_end) end_round();
}

std::uint64_t Run::choose_step(std::uint64_t limit) {
  constexpr double kStepSeconds = 0.1;
  limit = std::min(limit, total_draws() + (warming_up() ? position_.warm_up.draws_left_in_window()
                                                        : position_.round_end - position_.draws));
  if (total_draws() < kProvisionalFrom && warming_up()) limit = std::min(limit, kProvisionalFrom);
  if (options_.draws && !warming_up() && position_.draws < *options_.draws) {
    limit = total_draws() + std::min(limit - total_draws(), *options_.draws - position_.draws);
  }
  const double affordable = seconds_per_draw_ > 0 ? kStepSeconds / seconds_per_draw_ : 0;
  std::uint64_t draws = std::min(limit - total_draws(), 1 + static_cast<std::uint64_t>(affordable));
  ranks_.broadcast(bytes_of_value(draws));
  return draws;
}

void Run::warm_up(std::uint64_t draws) {
  position_.warm_up.advance(ensemble_, draws, total_draws() >= kProvisionalFrom);
  if (warming_up()) return;
  ensemble_.drop_tallies();
  position_.round_end = first_round_draws(*setup_.problem, autocorrelation_time());
}

void Run::end_round() {
  const Stopwatch stopwatch;
  // Whether or not the run is saved here, so that saving changes nothing.
  ensemble_.coarsen_tallies();
  if (const samplers::Summary summary = summarize(Detail::kOmega); ranks_.leads()) {
    spent_.phases.reducing += charge(stopwatch);
    position_.latest = record_of(summary);
    history_.add(position_.latest, summary, setup_.problem->space);
  }
  ++position_.rounds;
  position_.round_end +=
      std::max<std::uint64_t>(std::min<std::uint64_t>(4, position_.draws / 2), position_.draws / 4);
  ranks_.broadcast(bytes_of_value(position_));
}

Progress Run::progress() const {
  const RoundRecord& latest = position_.latest;
  if (warming_up()) return position_.warm_up.progress();
  Progress progress{"sampling", fmt::format("{} draws", position_.draws), {}, {}};
  if (position_.rounds > 0) {
    progress.detail =
        fmt::format("se/omega mean {:.3g}%, largest {:.3g}%", 100 * latest.accuracy.mean_error,
                    100 * latest.accuracy.max_error);
  }
  const double shortfall = std::max(latest.accuracy.mean_error / options_.accuracy.mean_error,
                                    latest.accuracy.max_error / options_.accuracy.max_error);
  const double needed = options_.draws
                            ? static_cast<double>(*options_.draws)
                            : std::max(static_cast<double>(latest.draws) * shortfall * shortfall,
                                       static_cast<double>(position_.round_end));
  if (std::isfinite(needed) && (options_.draws || position_.rounds > 0)) {
    const auto done = static_cast<double>(position_.draws);
    progress.fraction = done / needed;
    progress.seconds_left = (needed - done) * seconds_per_draw_;
  }
  return progress;
}

Result Run::result() {
  const Stopwatch stopwatch;
  Result result = blank_truth(network_, setup_);
  if (!setup_.has_chains()) {
    fill_single_graph(result);
  } else if (samplers::Summary summary = summarize(Detail::kEverything); ranks_.leads()) {
    spent_.phases.reducing += charge(stopwatch);
    History history = history_;
    if (history.rounds() == 0 || history.last().draws != position_.draws) {
      history.add(record_of(summary), summary, setup_.problem->space);
    }
    const samplers::CellMap cells(network_.space, setup_.problem->space);
    history.report(cells, *result.sampling);
    result.notes = shortcomings(summary, position_.draws > 0);
    result.converged = finished() && result.notes.empty();
    fill_from_summary(std::move(summary), cells, result);
  }
  ranks_.broadcast(bytes_of_value(result.converged));
  result.sampling->streams = {
      {setup_.seed, setup_.chains, position_.rounds, position_.draws, position_.warm_up.draws()}};
  result.sampling->phases = spent_.phases;
  result.wall_seconds = spent_.wall_seconds;
  result.cpu_seconds = spent_.cpu_seconds;
  return result;
}

void Run::save(const StateVisitor& write) {
  if (ranks_.leads()) {
    std::uint64_t version = kStateVersion;
    write("version", bytes_of_value(version));
    write("position", bytes_of_value(position_));
    write("history", bytes_of_value(history_));
    write("spent", bytes_of_value(spent_));
  }
  ensemble_.save(write, saved_tallies());
}

void Run::restore(const StateVisitor& read) {
  if (ranks_.leads()) {
    std::uint64_t version = kStateVersion;
    read("version", bytes_of_value(version));
    if (version != kStateVersion)
      throw InputError("the saved run has a state of version {}, and this build resumes version {}",
                       version, kStateVersion);
    read("position", bytes_of_value(position_));
    read("history", bytes_of_value(history_));
    read("spent", bytes_of_value(spent_));
  }
  ranks_.broadcast(bytes_of_value(position_));
  ensemble_.restore(read, saved_tallies());
}

std::uint64_t Run::measured_draws() const {
  return warming_up() ? std::max(total_draws(), kProvisionalFrom) - kProvisionalFrom
                      : position_.draws;
}

Ensemble::Tallies Run::saved_tallies() const {
  if (measured_draws() == 0) return Ensemble::Tallies::kNone;
  const bool ends_round = position_.rounds > 0 && position_.latest.draws == position_.draws;
  return ends_round ? Ensemble::Tallies::kCoarsened : Ensemble::Tallies::kWhole;
}

samplers::Summary Run::summarize(Detail detail) {
  const std::uint64_t draws = measured_draws();
  if (draws == 0) ensemble_.measure_in_place();
  samplers::Summary summary;
  if (const auto tallies = ensemble_.gather_tallies(); ranks_.leads()) {
    samplers::Sums sums{tallies, 1, {}, setup_.blocks_per_tally};
    if (draws > 0) sums = {tallies, draws, sums.model().corner, setup_.blocks_per_tally};
    summary = samplers::summarize(sums, detail, options_.threads);
  }
  if (draws == 0) ensemble_.drop_tallies();
  return summary;
}

RoundRecord Run::record_of(const samplers::Summary& summary) const {
  return {position_.draws, summary.accuracy, summary.max_rhat, spent_.wall_seconds,
          spent_.cpu_seconds};
}

double Run::charge(const Stopwatch& stopwatch) {
  const double cpu_seconds = stopwatch.cpu_seconds() * ranks_.size();
  spent_.wall_seconds += stopwatch.wall_seconds();
  spent_.cpu_seconds += cpu_seconds;
  return cpu_seconds;
}

}  // namespace mgmoments::runs
