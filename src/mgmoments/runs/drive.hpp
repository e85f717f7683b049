#pragma once

#include <functional>

#include "mgmoments/runs/shared_run.hpp"

namespace mgmoments::runs {

/// Steps a run until it is finished, its time limit has passed since `started`, or the monitor asks
/// for a stop.
void drive(SharedRun& shared, const Stopwatch& started, const Monitor& monitor,
           const std::function<void()>& after_step = {});

}  // namespace mgmoments::runs
