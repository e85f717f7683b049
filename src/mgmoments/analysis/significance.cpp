#include "mgmoments/analysis/significance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "mgmoments/analysis/statistics/scratch.hpp"

namespace mgmoments::analysis {
namespace {

constexpr double kRoundingShare = 1e-12;

}  // namespace

StatisticTest compare_with_draws(std::string name, double observed, std::vector<double> values) {
  constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();
  std::vector<double> defined = values;
  std::erase_if(defined, [](double value) { return std::isnan(value); });
  const auto count = static_cast<double>(defined.size());
  double sum = 0;
  double magnitude = 0;
  for (const double value : defined) {
    sum += value;
    if (std::isfinite(value)) magnitude += std::abs(value) / count;
  }
  const double mean = sum / count;
  const double rounding = kRoundingShare * magnitude;
  double squares = 0;
  double at_least = 1;
  double at_most = 1;
  for (const double value : defined) {
    squares += (value - mean) * (value - mean);
    at_least += static_cast<double>(value >= observed - rounding);
    at_most += static_cast<double>(value <= observed + rounding);
  }
  double sd = kUndefined;
  if (defined.size() > 1) {
    const auto [lowest, highest] = std::ranges::minmax(defined);
    sd = highest - lowest <= rounding ? 0 : std::sqrt(squares / (count - 1));
  }
  const double total = std::isnan(observed) || defined.empty() ? kUndefined : count + 1;
  // At (hits + 1) / (draws + 2), so that no run of misses or hits claims an error of 0.
  const auto error = [&](double hits_and_one) {
    const double share = hits_and_one / (total + 1);
    return std::sqrt(share * (1 - share) / count);
  };
  return {.name = std::move(name),
          .observed = observed,
          .values = std::move(values),
          .defined = defined.size(),
          .mean = sd == 0 ? defined[0] : mean,
          .sd = sd,
          .z = sd > 0 ? (observed - mean) / sd : kUndefined,
          .p_upper = at_least / total,
          .p_lower = at_most / total,
          .p_value = std::min(2 * std::min(at_least, at_most), count + 1) / total,
          .p_upper_se = error(at_least),
          .p_lower_se = error(at_most),
          .p_value_se = 2 * error(std::min(at_least, at_most))};
}

SignificanceAnalysis test_statistics(const Network& network, const Statistics& statistics,
                                     const runs::DrawOptions& options,
                                     const samplers::Registry& samplers, const Monitor& monitor) {
  const Multigraph& graph = observed_graph(network);
  const std::vector<Statistic>& all = statistics.entries();
  if (all.empty()) throw InputError("there is no statistic to test");
  runs::check_draw_options(options, samplers);
  std::vector<std::size_t> first_row{0};
  for (const Statistic& statistic : all) {
    first_row.push_back(first_row.back() + std::max<std::size_t>(1, statistic.parts.size()));
  }
  // The observed graph's values follow the draws'.
  std::vector<std::vector<double>> values(first_row.back());
  for (std::vector<double>& row : values) row.resize(options.count + 1);
  const auto measure = [&](std::size_t index, std::uint64_t draw, const Multigraph& drawn) {
    const Statistic& statistic = all[index];
    if (statistic.parts.empty()) {
      values[first_row[index]][draw] = statistic.compute(drawn);
      return;
    }
    Scratch<double> parts(statistic.parts.size());
    statistic.compute_parts(drawn, {parts.data(), parts.size()});
    for (std::size_t at = 0; at < parts.size(); ++at)
      values[first_row[index] + at][draw] = parts[at];
  };
  for (std::size_t index = 0; index < all.size(); ++index) measure(index, options.count, graph);

  const auto measuring = [&](bool on_calling_thread) -> runs::DrawCallback {
    if (std::ranges::count(all, on_calling_thread, &Statistic::calling_thread_only) == 0) return {};
    return [&, on_calling_thread](std::uint64_t draw, const Multigraph& drawn) {
      for (std::size_t index = 0; index < all.size(); ++index) {
        if (all[index].calling_thread_only == on_calling_thread) measure(index, draw, drawn);
      }
    };
  };
  SignificanceAnalysis analysis{network.space.model(),
                                runs::for_each_draw(network.space, options, samplers,
                                                    {measuring(false), measuring(true)}, monitor)};
  for (const Statistic& statistic : all) {
    for (const std::string& name :
         statistic.parts.empty() ? std::vector{statistic.name} : statistic.parts) {
      std::vector<double>& row = values[analysis.tests.size()];
      const double observed = row.back();
      row.pop_back();
      analysis.tests.push_back(compare_with_draws(name, observed, std::move(row)));
      analysis.tests.back().null = statistic.null;
    }
    if (!statistic.note.empty()) analysis.notes.push_back(statistic.note);
  }
  return analysis;
}

}  // namespace mgmoments::analysis
