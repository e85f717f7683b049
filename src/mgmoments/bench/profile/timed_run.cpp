#include "mgmoments/bench/profile/timed_run.hpp"

#include <utility>

#include "mgmoments/bench/scoring/scores.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/runs/run.hpp"

namespace mgmoments::bench {
namespace {

void step_unless_stopped(runs::Run& run, const Monitor& monitor) {
  if (monitor.stop_requested()) throw Interrupted();
  run.step();
}

}  // namespace

TimedRun scored_run(const Network& network, const Result& truth, const runs::SampleOptions& options,
                    const samplers::Registry& samplers, const Monitor& monitor) {
  const Stopwatch clock;
  double scoring_wall = 0;
  double scoring_cpu = 0;
  runs::Run run(network, options, samplers);
  std::vector<RoundPoint> rounds;
  while (run.setup().has_chains() && clock.wall_seconds() - scoring_wall < *options.time_limit) {
    step_unless_stopped(run, monitor);
    if (run.rounds() == rounds.size()) continue;
    const Stopwatch scoring;
    RoundPoint& point = rounds.emplace_back();
    point.cpu_seconds = clock.cpu_seconds() - scoring_cpu;
    point.wall_seconds = clock.wall_seconds() - scoring_wall;
    const Submission reached{run.result()};
    const Errors errors = moment_errors(truth, reached, &Moments::omega).value();
    point.draws = reached.result.sampling->streams.front().draws;
    point.mean_error = errors.mean;
    point.resolved = errors.mean_resolved;
    point.own_error = noise_floor(reached.result.sampling->accuracy.mean_error);
    scoring_wall += scoring.wall_seconds();
    scoring_cpu += scoring.cpu_seconds();
  }
  Result result = run.result();
  PhaseSeconds& phases = result.sampling->phases;
  phases.reducing =
      clock.cpu_seconds() - scoring_cpu - phases.warm_up - phases.moves - phases.measuring;
  return {std::move(result), std::move(rounds)};
}

double seconds_for_rounds(const Network& network, std::size_t rounds,
                          const runs::SampleOptions& options, const samplers::Registry& samplers,
                          const Monitor& monitor) {
  const Stopwatch clock;
  runs::Run run(network, options, samplers);
  while (run.rounds() < rounds) step_unless_stopped(run, monitor);
  return clock.wall_seconds();
}

}  // namespace mgmoments::bench
