#include "mgmoments/io/networks/timeline.hpp"

#include <cmath>

#include "mgmoments/core/error.hpp"

namespace mgmoments::io {
namespace {

/// From 1973 to 5138: not a year, 20131206 or milliseconds.
bool is_on_the_calendar(const Instant& time) {
  return time.is_date() || (time.value >= 1e8 && time.value < 1e11);
}

}  // namespace

Period* Timeline::period_at(const Instant& time) {
  if (!std::isfinite(time.value)) throw InputError("a time is missing");
  for (const auto& end : {from_, to_}) {
    if (!end || end->is_date() == time.is_date()) continue;
    if (is_on_the_calendar(*end) && is_on_the_calendar(time)) continue;
    throw InputError("the time {} is {}, so --from-time and --to-time must be too", time.text(),
                     time.is_date() ? "a date" : "a number, and no Unix time in seconds");
  }
  if (length_ && (length_->has_unit ? time.value >= 1e11 : time.is_date())) {
    throw InputError("the time {} is {}", time.text(),
                     time.is_date() ? "a date, so --window needs a unit, as in 1d"
                                    : "not in seconds, so give --window as a plain number");
  }
  if (records_ == 0 || time.value < earliest_.value) earliest_ = time;
  if (records_++ == 0 || time.value > latest_.value) latest_ = time;
  if (from_ && time.value < from_->value) return nullptr;
  if (to_ && (to_->kind == Instant::Kind::kDay ? time.value >= to_->value + kSecondsInDay
                                               : time.value > to_->value)) {
    return nullptr;
  }
  double start = 0;
  if (length_) {
    const double length = length_->value;
    const bool is_weekly =
        length_->has_unit && is_on_the_calendar(time) && std::fmod(length, 7 * kSecondsInDay) == 0;
    const double origin = from_ ? from_->value : is_weekly ? 4 * kSecondsInDay : 0;  // a Monday
    // The margin keeps 0.3 out of the window from 0.2 to 0.3.
    start = origin + length * std::floor((time.value - origin) / length * (1 + 1e-15));
  }
  Period& period = periods_[start];
  ++period.records;
  return &period;
}

std::map<double, Period>& Timeline::periods() {
  if (!periods_.empty()) return periods_;
  if (records_ == 0) throw InputError("the network is empty");
  throw InputError("nothing lies in the time window: the times run from {} to {}", earliest_.text(),
                   latest_.text());
}

std::string Timeline::name_of(double start) const {
  if (!length_) return {};
  if (!length_->has_unit || !is_on_the_calendar(earliest_)) return Instant{start}.text();
  const bool is_day =
      std::fmod(length_->value, kSecondsInDay) == 0 && std::fmod(start, kSecondsInDay) == 0;
  return Instant{start, is_day ? Instant::Kind::kDay : Instant::Kind::kDateTime}.text();
}

}  // namespace mgmoments::io
