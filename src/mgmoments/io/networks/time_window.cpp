#include "mgmoments/io/networks/time_window.hpp"

#include <algorithm>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {

bool TimeWindow::admits(std::string_view time) {
  const auto instant = parse_instant(time);
  if (!instant) {
    throw InputError("the time {} is no number, nor a date such as 2013-12-06", shown(time));
  }
  for (const auto& end : {from_, to_}) {
    if (end && end->is_date() != instant->is_date()) {
      throw InputError("the time {} is a {}, so --from-time and --to-time must be too", shown(time),
                       instant->is_date() ? "date" : "number");
    }
  }
  earliest_ = seen_ == 0 ? instant->value : std::min(earliest_, instant->value);
  latest_ = seen_ == 0 ? instant->value : std::max(latest_, instant->value);
  ++seen_;
  if (from_ && instant->value < from_->value) return false;
  if (to_) {
    constexpr double kSecondsInDay = 86400;
    const bool whole_day = to_->kind == Instant::Kind::kDay;
    if (whole_day ? instant->value >= to_->value + kSecondsInDay : instant->value > to_->value) {
      return false;
    }
  }
  ++admitted_;
  return true;
}

std::string TimeWindow::outcome() const {
  if (admitted_ == 0) {
    const bool are_dates = (from_ ? from_ : to_)->is_date();
    throw InputError("nothing lies in the time window{}",
                     are_dates || seen_ == 0
                         ? ""
                         : fmt::format(": the times run from {} to {}", earliest_, latest_));
  }
  return fmt::format("{} of {} in the time window", admitted_, count_of(seen_, "record"));
}

}  // namespace mgmoments::io
