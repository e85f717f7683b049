#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "mgmoments/io/networks/options.hpp"
#include "mgmoments/io/networks/pair_tally.hpp"

namespace mgmoments::io {

/// What one window of time holds.
struct Period {
  PairTally pairs;
  std::vector<NodeId> ends;  ///< 2 * node, and 1 more for a target; in order, some repeated
  std::uint64_t records = 0;
};

/// Sorts records into the windows that the options ask for.
class Timeline {
 public:
  explicit Timeline(const ReadOptions& options)
      : from_(options.from_time), to_(options.to_time), length_(options.window) {}

  /// Null outside the windows. Throws InputError for a time that the options cannot be held
  /// against, such as a year against a date.
  Period* period_at(const Instant& time);

  /// By their starts. Throws InputError if all are empty.
  std::map<double, Period>& periods();
  /// The start as a date or a number; empty unless the windows are consecutive.
  std::string name_of(double start) const;
  std::uint64_t records() const { return records_; }

 private:
  std::optional<Instant> from_;
  std::optional<Instant> to_;
  std::optional<Duration> length_;
  std::map<double, Period> periods_;
  std::uint64_t records_ = 0;
  Instant earliest_;
  Instant latest_;
};

}  // namespace mgmoments::io
