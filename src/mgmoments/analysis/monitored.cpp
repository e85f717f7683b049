#include "mgmoments/analysis/monitored.hpp"

#include <atomic>
#include <thread>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/parallel.hpp"

namespace mgmoments::analysis {

void monitored_for(std::size_t count, int threads, const std::string& stage, const Monitor& monitor,
                   const std::function<void(std::size_t, const Pulse&)>& task) {
  if (monitor.stop_requested()) throw Interrupted();
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> failed = false;
  std::atomic<std::size_t> done = 0;
  const Pulse pulse = [&] {
    if (std::this_thread::get_id() != caller) return;
    if (monitor.stop_requested()) throw Interrupted();
    const double share = static_cast<double>(done) / static_cast<double>(count);
    monitor.progress({stage, {}, count > 1 ? std::optional(share) : std::nullopt, {}});
  };
  parallel_for(count, threads, [&](std::size_t index) {
    if (failed) return;
    try {
      pulse();
      task(index, pulse);
      ++done;
    } catch (...) {
      failed = true;
      throw;
    }
  });
}

void monitored_for(std::size_t count, int threads, const std::string& stage, const Monitor& monitor,
                   const std::function<void(std::size_t)>& task) {
  monitored_for(count, threads, stage, monitor,
                [&](std::size_t index, const Pulse&) { task(index); });
}

}  // namespace mgmoments::analysis
