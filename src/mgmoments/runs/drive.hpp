#pragma once

#include <functional>

#include "mgmoments/runs/run.hpp"

namespace mgmoments::runs {

/// Steps a run until it is finished, its time limit has passed since `started`, or the monitor asks
/// for a stop. Rank 0's clock and monitor decide for all.
void drive(Run& run, const Stopwatch& started, const Monitor& monitor,
           const std::function<void()>& after_step = {});

}  // namespace mgmoments::runs
