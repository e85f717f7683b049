#pragma once

#include <cstdint>
#include <vector>

#include "mgmoments/bench/profile/curve.hpp"
#include "mgmoments/runs/sample.hpp"

namespace mgmoments::bench {

struct TimedRun {
  Result result;  ///< as it ended; its phases leave out the scoring
  std::vector<RunPoint> points;
};

/// Samples for `cpu_seconds`, and for at least one draw, whatever the accuracy reached. Each time
/// the draws have grown by half, it scores what it has against `truth`, off the clock.
/// Like the next, it throws Interrupted on a stop.
TimedRun scored_run(const Network& network, const Result& truth, double cpu_seconds,
                    const runs::SampleOptions& options, const samplers::Registry& samplers,
                    const Monitor& monitor);

/// The wall time of a run's first draws, warm-up included.
double seconds_for_draws(const Network& network, std::uint64_t draws,
                         const runs::SampleOptions& options, const samplers::Registry& samplers,
                         const Monitor& monitor);

}  // namespace mgmoments::bench
