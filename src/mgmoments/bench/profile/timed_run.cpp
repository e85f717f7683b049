#include "mgmoments/bench/profile/timed_run.hpp"

#include <utility>

#include "mgmoments/bench/scoring/scores.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/runs/run.hpp"

namespace mgmoments::bench {
namespace {

void step_unless_stopped(runs::Run& run, std::uint64_t limit, const Monitor& monitor) {
  if (monitor.stop_requested()) throw Interrupted();
  run.step(limit);
}

}  // namespace

TimedRun scored_run(const Network& network, const Result& truth, double cpu_seconds,
                    const runs::SampleOptions& options, const samplers::Registry& samplers,
                    const Monitor& monitor) {
  const Stopwatch clock;
  double scoring_wall = 0;
  double scoring_cpu = 0;
  runs::Run run(network, options, samplers);
  std::vector<RunPoint> points;
  std::uint64_t due = 1;
  while (run.setup().has_chains() &&
         (points.empty() || clock.cpu_seconds() - scoring_cpu < cpu_seconds)) {
    step_unless_stopped(run, due, monitor);
    if (run.total_draws() < due) continue;
    due += (due + 1) / 2;
    const Stopwatch scoring;
    RunPoint& point = points.emplace_back();
    point.cpu_seconds = clock.cpu_seconds() - scoring_cpu;
    point.wall_seconds = clock.wall_seconds() - scoring_wall;
    const Submission reached{run.result()};
    const Errors errors = moment_errors(truth, reached, &Moments::omega).value();
    point.draws = run.total_draws();
    point.warming_up = run.warming_up();
    point.mean_error = errors.mean.value;
    point.resolved = errors.mean.resolved;
    point.own_error = noise_floor_of(reached.result);
    scoring_wall += scoring.wall_seconds();
    scoring_cpu += scoring.cpu_seconds();
  }
  Result result = run.result();
  PhaseSeconds& phases = result.sampling->phases;
  phases.reducing =
      clock.cpu_seconds() - scoring_cpu - phases.warm_up - phases.moves - phases.measuring;
  return {std::move(result), std::move(points)};
}

double seconds_for_draws(const Network& network, std::uint64_t draws,
                         const runs::SampleOptions& options, const samplers::Registry& samplers,
                         const Monitor& monitor) {
  const Stopwatch clock;
  runs::Run run(network, options, samplers);
  while (run.total_draws() < draws) step_unless_stopped(run, draws, monitor);
  return clock.wall_seconds();
}

}  // namespace mgmoments::bench
