#pragma once

#include <cstddef>
#include <functional>

namespace mgmoments {

using IndexedTask = std::function<void(std::size_t)>;

/// `requested`, or for 0 OMP_NUM_THREADS, or else every usable core.
int thread_count(int requested);

/// Runs task(index) for each index below `count` on thread_count(threads) threads, in any order.
/// If tasks throw, the exception of the lowest index is rethrown once all have ended.
void parallel_for(std::size_t count, int threads, const IndexedTask& task);

/// The same, on the calling thread and whichever threads the enclosing parallel_for() or
/// with_threads() has idle. A task that names a thread_local gets that of the thread it runs on.
void share_out(std::size_t count, const IndexedTask& task);

/// Cuts [first, end) into about equal ranges, one for each thread that share_out() would use and
/// that is worth waking, by a rough `nanoseconds` for each index. So no result may depend on the
/// cuts.
void share_ranges(std::size_t first, std::size_t end,
                  const std::function<double(std::size_t)>& nanoseconds,
                  const std::function<void(std::size_t first, std::size_t end)>& task);

/// Runs `work` on the calling thread, with the other threads waiting for its share_out().
void with_threads(int threads, const std::function<void()>& work);

}  // namespace mgmoments
