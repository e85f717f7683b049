#include "mgmoments/analysis/monitored.hpp"

#include <atomic>
#include <thread>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/parallel.hpp"

namespace mgmoments::analysis {

void monitored_for(std::size_t count, int threads, const std::string& stage, const Monitor& monitor,
                   const std::function<void(std::size_t)>& task) {
  if (monitor.stop_requested()) throw Interrupted();
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> failed = false;
  parallel_for(count, threads, [&](std::size_t index) {
    if (failed) return;
    try {
      if (std::this_thread::get_id() == caller) {
        if (monitor.stop_requested()) throw Interrupted();
        monitor.progress({stage, {}, static_cast<double>(index) / static_cast<double>(count), {}});
      }
      task(index);
    } catch (...) {
      failed = true;
      throw;
    }
  });
}

}  // namespace mgmoments::analysis
