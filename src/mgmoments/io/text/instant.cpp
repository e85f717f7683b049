#include "mgmoments/io/text/instant.hpp"

#include <fmt/chrono.h>

#include <chrono>
#include <map>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// Takes `digits` digits of at most `most` off the front, after one of the `marks`, if any.
std::optional<unsigned> take_date_part(std::string_view& text, std::string_view marks,
                                       std::size_t digits, unsigned most) {
  const std::size_t start = marks.empty() ? 0 : 1;
  if (text.size() < start + digits) return std::nullopt;
  if (start == 1 && marks.find(text.front()) == std::string_view::npos) return std::nullopt;
  const auto value = parse_digits(text.substr(start, digits));
  if (!value || *value > most) return std::nullopt;
  text.remove_prefix(start + digits);
  return static_cast<unsigned>(*value);
}

/// "T11:42:02.5+01:00" as seconds past midnight in UTC.
std::optional<double> parse_time_of_day(std::string_view text) {
  const auto hour = take_date_part(text, "T ", 2, 24);
  const auto minute = take_date_part(text, ":", 2, 59);
  if (!hour || !minute) return std::nullopt;
  double seconds = *hour * 3600.0 + *minute * 60.0 + take_date_part(text, ":", 2, 60).value_or(0);
  if (text.starts_with('.')) {
    const std::string_view fraction = text.substr(0, text.find_first_not_of("0123456789", 1));
    seconds += parse_number(fraction).value_or(0);
    text.remove_prefix(fraction.size());
  }
  text = trimmed(text);
  if (text.empty() || text == "Z" || text == "UTC") return seconds;
  const double sign = text.front() == '-' ? -1 : 1;
  const auto zone_hours = take_date_part(text, "+-", 2, 23);
  const auto zone_minutes = take_date_part(text, text.starts_with(':') ? ":" : "", 2, 59);
  if (!zone_hours || !text.empty()) return std::nullopt;
  return seconds - sign * (*zone_hours * 3600.0 + zone_minutes.value_or(0) * 60.0);
}

std::optional<Instant> parse_date(std::string_view text) {
  const auto year = take_date_part(text, "", 4, 9999);
  const auto month = take_date_part(text, "-/", 2, 12);
  const auto day = take_date_part(text, "-/", 2, 31);
  if (!year || !month || !day) return std::nullopt;
  const std::chrono::year_month_day date(std::chrono::year(static_cast<int>(*year)),
                                         std::chrono::month(*month), std::chrono::day(*day));
  if (!date.ok()) return std::nullopt;
  const auto days = std::chrono::sys_days(date).time_since_epoch().count();
  const double midnight = kSecondsInDay * static_cast<double>(days);
  if (text.empty()) return Instant{midnight, Instant::Kind::kDay};
  const auto seconds = parse_time_of_day(text);
  if (!seconds) return std::nullopt;
  return Instant{midnight + *seconds, Instant::Kind::kDateTime};
}

}  // namespace

std::string Instant::text() const {
  if (!is_date()) return fmt::format("{:.15g}", value);
  const std::tm date = fmt::gmtime(static_cast<std::time_t>(value));
  return kind == Kind::kDay ? fmt::format("{:%F}", date) : fmt::format("{:%FT%TZ}", date);
}

Instant parse_instant(std::string_view text) {
  if (const auto number = parse_number(text)) return {*number};
  if (const auto date = parse_date(text)) return *date;
  throw InputError("the time {} is no number, nor a date such as 2013-12-06", shown(text));
}

Duration parse_duration(std::string_view text) {
  const std::map<std::string_view, double> units{{"", 1},
                                                 {"s", 1},
                                                 {"min", 60},
                                                 {"m", 60},
                                                 {"h", 3600},
                                                 {"d", kSecondsInDay},
                                                 {"w", 7 * kSecondsInDay}};
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const auto unit = units.find(trimmed(text.substr(digits)));
  const double count = parse_number(text.substr(0, digits)).value_or(0);
  if (unit == units.end() || count <= 0) {
    throw InputError("{} is no length of time, such as 20, 30s, 15min, 6h, 1d or 2w", shown(text));
  }
  return {count * unit->second, !unit->first.empty()};
}

}  // namespace mgmoments::io
