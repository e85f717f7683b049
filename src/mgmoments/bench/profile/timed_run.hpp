#pragma once

#include <cstddef>
#include <vector>

#include "mgmoments/bench/profile/curve.hpp"
#include "mgmoments/runs/sample.hpp"

namespace mgmoments::bench {

struct TimedRun {
  Result result;  ///< as it ended; its phases leave out the scoring of its rounds
  std::vector<RoundPoint> rounds;
};

/// Samples for the options' time limit, whatever the accuracy reached, and scores each round
/// against `truth` off the clock. Like the next, it throws Interrupted on a stop.
TimedRun scored_run(const Network& network, const Result& truth, const runs::SampleOptions& options,
                    const samplers::Registry& samplers, const Monitor& monitor);

/// The wall time of a warm-up and so many rounds.
double seconds_for_rounds(const Network& network, std::size_t rounds,
                          const runs::SampleOptions& options, const samplers::Registry& samplers,
                          const Monitor& monitor);

}  // namespace mgmoments::bench
