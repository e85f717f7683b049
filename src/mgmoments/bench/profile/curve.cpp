#include "mgmoments/bench/profile/curve.hpp"

#include <algorithm>
#include <cmath>

namespace mgmoments::bench {
namespace {

Spread spread_in_round(const std::vector<std::vector<RoundPoint>>& runs, std::size_t round,
                       double RoundPoint::* figure) {
  std::vector<double> values;
  values.reserve(runs.size());
  for (const auto& run : runs) values.push_back(run[round].*figure);
  return spread_of(values);
}

/// On log axes, where the curve is straight.
double crossing(const CurvePoint& before, const CurvePoint& after, double error) {
  const double share = std::log(before.mean_error.median / error) /
                       std::log(before.mean_error.median / after.mean_error.median);
  return before.cpu_seconds.median *
         std::pow(after.cpu_seconds.median / before.cpu_seconds.median, share);
}

}  // namespace

Spread spread_of(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t count = values.size();
  return {(values[(count - 1) / 2] + values[count / 2]) / 2, values.front(), values.back()};
}

std::vector<CurvePoint> curve_of(const std::vector<std::vector<RoundPoint>>& runs) {
  std::size_t rounds = runs.front().size();
  for (const auto& run : runs) rounds = std::min(rounds, run.size());
  std::vector<CurvePoint> curve;
  curve.reserve(rounds);
  for (std::size_t round = 0; round < rounds; ++round) {
    curve.push_back(
        {runs.front()[round].draws, spread_in_round(runs, round, &RoundPoint::cpu_seconds),
         spread_in_round(runs, round, &RoundPoint::mean_error),
         std::ranges::all_of(runs, [round](const auto& run) { return run[round].resolved; }),
         spread_in_round(runs, round, &RoundPoint::own_error).median});
  }
  return curve;
}

std::optional<TimeToBeat> time_to_beat(const std::vector<CurvePoint>& curve, double warm_up_seconds,
                                       double error, bool resolved) {
  using Kind = TimeToBeat::Kind;
  if (!(error > 0)) return std::nullopt;
  if (curve.empty()) return TimeToBeat{warm_up_seconds, Kind::kAtLeast};
  for (std::size_t i = 0; i < curve.size(); ++i) {
    if (curve[i].mean_error.median > error) continue;
    const double seconds =
        i == 0 ? curve[0].cpu_seconds.median : crossing(curve[i - 1], curve[i], error);
    return TimeToBeat{seconds, resolved ? Kind::kMeasured : Kind::kAtLeast};
  }
  const CurvePoint& last = curve.back();
  const double reached = last.resolved ? last.mean_error.median : last.own_error;
  const double measuring = std::max(last.cpu_seconds.median - warm_up_seconds, 0.0);
  const double growth = std::max(std::pow(reached / error, 2), 1.0);
  return TimeToBeat{last.cpu_seconds.median + measuring * (growth - 1),
                    resolved ? Kind::kExtrapolated : Kind::kAtLeast};
}

}  // namespace mgmoments::bench
