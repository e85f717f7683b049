#include "mgmoments/core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

#include "mgmoments/core/machine.hpp"
#include "mgmoments/core/span_meter.hpp"

namespace mgmoments {
namespace {

/// How many threads of this thread's team have no task. Null outside a team.
thread_local std::atomic<int>* idle_threads = nullptr;

/// Any number of threads may work on it at once.
class Loop {
 public:
  Loop(std::size_t count, const IndexedTask& task) : count_(count), task_(task) {}

  void work() {
    for (std::size_t index = next_++; index < count_; index = next_++) {
      try {
        task_(index);
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        if (!failure_ || index < failed_index_) {
          failed_index_ = index;
          failure_ = std::current_exception();
        }
      }
    }
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::size_t count_;
  const IndexedTask& task_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::size_t failed_index_ = 0;
};

/// The calling thread is the first of `workers`. All take shared tasks once they have no work.
void work_in_team(Loop& loop, int threads, int workers) {
  std::atomic<int> idle = threads - workers;
#pragma omp parallel num_threads(threads)
  {
    std::atomic<int>* const outer = std::exchange(idle_threads, &idle);
    if (omp_get_thread_num() < workers) {
      loop.work();
      ++idle;
    }
#pragma omp barrier
    idle_threads = outer;
  }
  loop.rethrow_failure();
}

int idle_thread_count() {
  return idle_threads != nullptr ? std::max(0, idle_threads->load(std::memory_order_relaxed)) : 0;
}

}  // namespace

int thread_count(int requested) {
  if (requested > 0) return requested;
  static const bool set_by_user = std::getenv("OMP_NUM_THREADS") != nullptr;
  return set_by_user ? omp_get_max_threads() : std::min(omp_get_max_threads(), usable_cores());
}

void parallel_for(std::size_t count, int threads, const IndexedTask& task) {
  if (SpanMeter* meter = SpanMeter::active()) return meter->run(count, task);
  if (count == 0 || idle_threads != nullptr) return share_out(count, task);
  Loop loop(count, task);
  const int team = thread_count(threads);
  work_in_team(loop, team, static_cast<int>(std::min<std::size_t>(count, team)));
}

void share_out(std::size_t count, const IndexedTask& task) {
  if (SpanMeter* meter = SpanMeter::active()) return meter->run_shared(count, task);
  Loop loop(count, task);
  const int idle = idle_thread_count();
  if (idle == 0 || count < 2) {
    loop.work();
  } else {
    const int helpers = static_cast<int>(std::min<std::size_t>(count - 1, idle));
    *idle_threads -= helpers;
#pragma omp taskgroup
    {
      for (int helper = 0; helper < helpers; ++helper) {
#pragma omp task shared(loop)
        {
          loop.work();
          ++*idle_threads;
        }
      }
      loop.work();
    }
  }
  loop.rethrow_failure();
}

void share_ranges(std::size_t first, std::size_t end,
                  const std::function<double(std::size_t)>& nanoseconds,
                  const std::function<void(std::size_t, std::size_t)>& task) {
  constexpr double kLeastNanoseconds = 20'000;
  const SpanMeter* const meter = SpanMeter::active();
  const double threads =
      meter != nullptr ? static_cast<double>(meter->cores()) : 1 + idle_thread_count();
  if (threads == 1 || first >= end) return task(first, end);
  std::vector<double> costs(end - first);
  for (std::size_t index = first; index < end; ++index) costs[index - first] = nanoseconds(index);
  std::partial_sum(costs.begin(), costs.end(), costs.begin());
  const auto parts =
      static_cast<std::size_t>(std::clamp(costs.back() / kLeastNanoseconds, 1.0, threads));
  const auto cut = [&](std::size_t part) {
    if (part == 0 || part == parts) return part == 0 ? first : end;
    const double before = costs.back() * static_cast<double>(part) / static_cast<double>(parts);
    return first +
           static_cast<std::size_t>(std::ranges::upper_bound(costs, before) - costs.begin());
  };
  share_out(parts, [&](std::size_t part) {
    if (cut(part) < cut(part + 1)) task(cut(part), cut(part + 1));
  });
}

void with_threads(int threads, const std::function<void()>& work) {
  parallel_for(1, threads, [&](std::size_t) { work(); });
}

}  // namespace mgmoments
