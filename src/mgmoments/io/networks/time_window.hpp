#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "mgmoments/io/text/instant.hpp"

namespace mgmoments::io {

/// Chooses records by their time, with both ends included. At least one end is given.
class TimeWindow {
 public:
  TimeWindow(std::optional<Instant> from, std::optional<Instant> to) : from_(from), to_(to) {}

  /// Throws InputError for a time of another kind than the ends.
  bool admits(std::string_view time);

  /// How many of the records it admitted. Throws InputError if none.
  std::string outcome() const;

 private:
  std::optional<Instant> from_;
  std::optional<Instant> to_;
  std::uint64_t seen_ = 0;
  std::uint64_t admitted_ = 0;
  double earliest_ = 0;
  double latest_ = 0;
};

}  // namespace mgmoments::io
