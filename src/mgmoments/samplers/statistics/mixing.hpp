#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/core/large_vector.hpp"

namespace mgmoments::samplers {

/// For one block, the sums of its probes over the last few windows of warm-up. A probe is the total
/// weight, or the number of distinct edges, between two bands.
class ProbeLog {
 public:
  static constexpr std::size_t kWindows = 4;

  /// Sums about the window's first value, so that a huge probe's small spread is not rounded away.
  struct Series {
    double origin = 0;
    double count = 0;
    double sum = 0;
    double squares = 0;
    double last = 0;
    double jumps = 0;  ///< the squared changes from one value to the next
  };

  ProbeLog(std::size_t bands, std::size_t chains);

  std::size_t chains() const { return chains_; }
  std::size_t probes() const { return probes_; }

  /// Forgets the oldest window and opens a new one.
  void next_window();
  /// Adds the Probes::values() of one draw to the newest window.
  void add(std::span<const double> values);

  /// Window 0 is the oldest.
  const Series& series(std::size_t window, std::size_t probe, std::size_t chain) const {
    return series_[(window * probes_ + probe) * chains_ + chain];
  }

  std::vector<std::span<std::byte>> bytes() { return {std::as_writable_bytes(std::span(series_))}; }

 private:
  std::size_t chains_;
  std::size_t probes_;
  LargeVector<Series> series_;
};

struct Mixing {
  /// Whether the chains agree on every probe, and none drifts from the older windows to the newer.
  bool mixed = true;
  double max_rhat = 1;
  /// Of the slowest probe, in draws; too low unless `mixed`.
  double autocorrelation_time = 1;
  /// The draws after which the slowest probe's correlation is under 2%.
  std::uint64_t spacing = 1;
};

/// The logs' windows must each hold two draws or more.
Mixing judge_mixing(std::span<const ProbeLog> logs);

}  // namespace mgmoments::samplers
