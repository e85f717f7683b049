#pragma once

#include <cstdint>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/runs/ensemble.hpp"

namespace mgmoments::runs {

/// Moves chains through windows of growing length, until their probes agree and hold still. All
/// ranks hold the same one. Trivially copyable, so it saves as bytes.
class WarmUp {
 public:
  bool done() const { return done_ != 0; }
  /// Of each chain.
  std::uint64_t draws() const { return draws_; }
  std::uint64_t draws_left_in_window() const { return window_end_ - draws_; }
  /// In draws, of the slowest probe, once done.
  double autocorrelation_time() const { return autocorrelation_time_; }

  /// Makes that many draws, which must not pass the end of the window. Every rank calls it.
  void advance(Ensemble& ensemble, std::uint64_t draws, bool measure = false);

  Progress progress() const;

 private:
  std::uint64_t done_ = 0;
  std::uint64_t draws_ = 0;
  std::uint64_t windows_ = 0;
  std::uint64_t window_end_ = 2;
  double autocorrelation_time_ = 1;
  double max_rhat_ = 0;
};

}  // namespace mgmoments::runs
