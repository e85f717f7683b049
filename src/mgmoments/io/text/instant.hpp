#pragma once

#include <string>
#include <string_view>

namespace mgmoments::io {

inline constexpr double kSecondsInDay = 86400;

/// A point in time: a plain number, or a date as seconds since 1970 in UTC.
struct Instant {
  enum class Kind { kNumber, kDay, kDateTime };

  double value = 0;
  Kind kind = Kind::kNumber;

  bool is_date() const { return kind != Kind::kNumber; }
  std::string text() const;
};

/// A length of time: in seconds if it was given with a unit, and else in that of the times.
struct Duration {
  double value = 0;
  bool has_unit = false;
};

/// A number, or an ISO 8601 date such as 2013-12-06 or 2013-12-06T11:42:02+01:00. Throws
/// InputError.
Instant parse_instant(std::string_view text);

/// A number above 0, perhaps with the unit s, min, h, d or w. Throws InputError.
Duration parse_duration(std::string_view text);

}  // namespace mgmoments::io
