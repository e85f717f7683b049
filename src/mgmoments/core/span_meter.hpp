#pragma once

#include <cstddef>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments {

/// Says how long this process would take on more cores than the machine has. It runs each parallel
/// loop on one thread, times its tasks, and deals them out to the cores in their order. A loop with
/// fewer tasks than cores divides the cores among them, for their own loops. All else is serial.
/// The model knows nothing of caches or memory bandwidth.
class SpanMeter {
 public:
  /// What it is taken to cost to wake some threads and wait for them.
  static constexpr double kSecondsPerFork = 5e-6;

  explicit SpanMeter(std::size_t cores) : cores_(cores) {}

  /// The process's own, if MGMOMENTS_SPAN_CORES is set. It reports to standard error at the exit.
  static SpanMeter* active();

  /// In place of parallel_for() and share_out().
  void run(std::size_t count, const IndexedTask& task);
  void run_shared(std::size_t count, const IndexedTask& task);

  /// Those that run_shared() would have now.
  std::size_t cores() const { return in_team_ ? cores_ : 1; }

  /// The CPU seconds so far, less those that the cores would have spent side by side.
  double seconds_saved() const { return saved_; }
  /// The CPU seconds so far in loops that had more than one task and core.
  double seconds_in_loops() const { return in_loops_; }

 private:
  std::size_t cores_;  ///< of the task that is running
  bool in_team_ = false;
  double saved_ = 0;
  double in_loops_ = 0;
};

}  // namespace mgmoments
