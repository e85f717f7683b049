#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "mgmoments/core/monitor.hpp"

namespace mgmoments::analysis {

/// What a long task calls now and then. It may throw, to end the task.
using Pulse = std::function<void()>;

/// parallel_for that reports progress between the calling thread's tasks, and at their pulses.
/// Throws Interrupted if a stop is requested.
void monitored_for(std::size_t count, int threads, const std::string& stage, const Monitor& monitor,
                   const std::function<void(std::size_t, const Pulse&)>& task);

/// The same for short tasks.
void monitored_for(std::size_t count, int threads, const std::string& stage, const Monitor& monitor,
                   const std::function<void(std::size_t)>& task);

}  // namespace mgmoments::analysis
