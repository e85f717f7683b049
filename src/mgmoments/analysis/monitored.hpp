#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "mgmoments/core/monitor.hpp"

namespace mgmoments::analysis {

/// parallel_for that reports progress between the calling thread's tasks, and throws Interrupted
/// if a stop is requested.
void monitored_for(std::size_t count, int threads, const std::string& stage, const Monitor& monitor,
                   const std::function<void(std::size_t)>& task);

}  // namespace mgmoments::analysis
