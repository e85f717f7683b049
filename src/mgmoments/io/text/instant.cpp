#include "mgmoments/io/text/instant.hpp"

#include <fmt/chrono.h>

#include <charconv>
#include <ctime>
#include <map>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// Takes what fits strptime's `format` off the front.
bool take_time(const char*& text, const char* format, std::tm& time) {
  const char* rest = strptime(text, format, &time);
  if (rest != nullptr) text = rest;
  return rest != nullptr;
}

std::optional<Instant> parse_date(const std::string& text) {
  std::tm time{};
  const char* rest = text.c_str();
  if (!parse_digits(text.substr(0, 4)) ||
      (!take_time(rest, "%Y-%m-%d", time) && !take_time(rest, "%Y/%m/%d", time)))
    return {};
  const bool has_time = take_time(rest, "T%H:%M", time) || take_time(rest, " %H:%M", time);
  double seconds = 0;
  if (has_time && *rest == ':')
    rest = std::from_chars(rest + 1, text.data() + text.size(), seconds).ptr;
  if (has_time && !take_time(rest, " UTC", time)) take_time(rest, " %z", time);
  const int day = time.tm_mday;
  const auto offset = static_cast<double>(time.tm_gmtoff);
  const auto start = static_cast<double>(timegm(&time));  // which turns 30 February into March
  const bool is_second = seconds >= 0 && seconds < 61;    // which NaN is not
  if (*rest != '\0' || time.tm_mday != day || !is_second) return {};
  return Instant{start + seconds - offset,
                 has_time ? Instant::Kind::kDateTime : Instant::Kind::kDay};
}

}  // namespace

std::string Instant::text() const {
  if (!is_date()) return fmt::format("{:.15g}", value);
  const std::tm date = fmt::gmtime(static_cast<std::time_t>(value));
  return kind == Kind::kDay ? fmt::format("{:%F}", date) : fmt::format("{:%FT%TZ}", date);
}

Instant parse_instant(std::string_view text) {
  if (const auto number = parse_number(text)) return {*number};
  if (const auto date = parse_date(std::string(text))) return *date;
  throw InputError("the time {} is no number, nor a date such as 2013-12-06", shown(text));
}

Duration parse_duration(std::string_view text) {
  const std::map<std::string_view, double> units{
      {"", 1}, {"s", 1}, {"min", 60}, {"h", 3600}, {"d", kSecondsInDay}, {"w", 7 * kSecondsInDay}};
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const auto unit = units.find(trimmed(text.substr(digits)));
  const double count = parse_number(text.substr(0, digits)).value_or(0);
  if (unit == units.end() || count <= 0) {
    throw InputError("{} is no length of time, such as 20, 30s, 15min, 6h, 1d or 2w", shown(text));
  }
  return {count * unit->second, !unit->first.empty()};
}

}  // namespace mgmoments::io
