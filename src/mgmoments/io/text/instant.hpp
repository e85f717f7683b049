#pragma once

#include <optional>
#include <string_view>

namespace mgmoments::io {

/// A point in time: a plain number, or a date as seconds since 1970 in UTC.
struct Instant {
  enum class Kind { kNumber, kDay, kDateTime };

  double value = 0;
  Kind kind = Kind::kNumber;

  bool is_date() const { return kind != Kind::kNumber; }
};

/// A number, or an ISO 8601 date such as 2013-12-06 or 2013-12-06T11:42:02+01:00.
std::optional<Instant> parse_instant(std::string_view text);

}  // namespace mgmoments::io
