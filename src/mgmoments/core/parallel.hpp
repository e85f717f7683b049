#pragma once

#include <cstddef>
#include <functional>

namespace mgmoments {

/// `requested`, or for 0 OMP_NUM_THREADS, or else every usable core.
int thread_count(int requested);

/// Runs task(index) for each index below `count` on thread_count(threads) threads, in any order.
/// If tasks throw, the exception of the lowest index is rethrown once all have ended.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& task);

}  // namespace mgmoments
