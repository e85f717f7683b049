#include "mgmoments/bench/profile/curve.hpp"

#include <algorithm>
#include <cmath>

namespace mgmoments::bench {
namespace {

Spread spread_at(const std::vector<std::vector<RunPoint>>& runs, std::size_t point,
                 double RunPoint::* figure) {
  std::vector<double> values;
  values.reserve(runs.size());
  for (const auto& run : runs) values.push_back(run[point].*figure);
  return spread_of(values);
}

/// On log axes, where the curve is straight.
double crossing(const CurvePoint& before, const CurvePoint& after, double error) {
  if (after.mean_error.median == 0) return after.cpu_seconds.median;
  const double share = std::log(before.mean_error.median / error) /
                       std::log(before.mean_error.median / after.mean_error.median);
  return before.cpu_seconds.median *
         std::pow(after.cpu_seconds.median / before.cpu_seconds.median, share);
}

/// Early in warm-up a run has only its current graphs, and more time gains it nothing yet.
bool is_falling(const std::vector<CurvePoint>& curve) {
  return curve.size() > 1 &&
         curve.back().mean_error.median < 0.9 * curve[curve.size() - 2].mean_error.median;
}

}  // namespace

Spread spread_of(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t count = values.size();
  return {(values[(count - 1) / 2] + values[count / 2]) / 2, values.front(), values.back()};
}

std::vector<CurvePoint> curve_of(const std::vector<std::vector<RunPoint>>& runs) {
  std::size_t points = runs.front().size();
  for (const auto& run : runs) points = std::min(points, run.size());
  std::vector<CurvePoint> curve;
  curve.reserve(points);
  for (std::size_t point = 0; point < points; ++point) {
    curve.push_back(
        {runs.front()[point].draws,
         std::ranges::any_of(runs, [point](const auto& run) { return run[point].warming_up; }),
         spread_at(runs, point, &RunPoint::cpu_seconds),
         spread_at(runs, point, &RunPoint::mean_error),
         std::ranges::all_of(runs, [point](const auto& run) { return run[point].resolved; }),
         spread_at(runs, point, &RunPoint::own_error).median});
  }
  return curve;
}

std::optional<TimeToBeat> time_to_beat(const std::vector<CurvePoint>& curve, double warm_up_seconds,
                                       double error, bool resolved) {
  using Kind = TimeToBeat::Kind;
  if (!(error > 0)) return std::nullopt;
  if (curve.empty()) return TimeToBeat{warm_up_seconds, Kind::kMeasured};  // a single graph
  const CurvePoint& last = curve.back();
  if (last.mean_error.median <= error) {
    std::size_t first = curve.size() - 1;
    while (first > 0 && curve[first - 1].mean_error.median <= error) --first;
    const double seconds =
        first == 0 ? curve[0].cpu_seconds.median : crossing(curve[first - 1], curve[first], error);
    return TimeToBeat{seconds, resolved ? Kind::kMeasured : Kind::kAtLeast};
  }
  if (last.warming_up && !is_falling(curve))
    return TimeToBeat{last.cpu_seconds.median, Kind::kAtLeast};
  const double reached =
      last.resolved ? last.mean_error.median : std::min(last.own_error, last.mean_error.median);
  const double measuring =
      std::max(last.cpu_seconds.median - (last.warming_up ? 0 : warm_up_seconds), 0.0);
  const double growth = std::max(std::pow(reached / error, 2), 1.0);
  return TimeToBeat{last.cpu_seconds.median + measuring * (growth - 1),
                    resolved ? Kind::kExtrapolated : Kind::kAtLeast};
}

}  // namespace mgmoments::bench
