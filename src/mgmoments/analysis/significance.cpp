#include "mgmoments/analysis/significance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "mgmoments/io/tables/csv_writer.hpp"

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
  return {.name = std::move(name),
          .observed = observed,
          .values = std::move(values),
          .defined = defined.size(),
          .mean = sd == 0 ? defined[0] : mean,
          .sd = sd,
          .z = sd > 0 ? (observed - mean) / sd : kUndefined,
          .p_upper = at_least / total,
          .p_lower = at_most / total,
          .p_value = std::min(2 * std::min(at_least, at_most), count + 1) / total};
}

SignificanceAnalysis test_statistics(const Network& network, const Statistics& statistics,
                                     const runs::DrawOptions& options,
                                     const samplers::Registry& samplers, const Monitor& monitor) {
  const Multigraph& graph = observed_graph(network);
  const std::vector<Statistic>& all = statistics.entries();
  if (all.empty()) throw InputError("there is no statistic to test");
  runs::check_draw_options(options, samplers);
  std::vector<double> observed;
  observed.reserve(all.size());
  for (const Statistic& statistic : all) observed.push_back(statistic.compute(graph));

  std::vector<std::vector<double>> values(all.size(), std::vector<double>(options.count));
  const auto measuring = [&](bool on_calling_thread) -> runs::DrawCallback {
    if (std::ranges::count(all, on_calling_thread, &Statistic::calling_thread_only) == 0) return {};
    return [&, on_calling_thread](std::uint64_t draw, const Multigraph& drawn) {
      for (std::size_t index = 0; index < all.size(); ++index) {
        if (all[index].calling_thread_only != on_calling_thread) continue;
        values[index][draw] = all[index].compute(drawn);
      }
    };
  };
  SignificanceAnalysis analysis{network.space.model(),
                                runs::for_each_draw(network.space, options, samplers,
                                                    {measuring(false), measuring(true)}, monitor)};
  for (std::size_t index = 0; index < all.size(); ++index) {
    analysis.tests.push_back(
        compare_with_draws(all[index].name, observed[index], std::move(values[index])));
    analysis.tests.back().null = all[index].null;
    if (!all[index].note.empty()) analysis.notes.push_back(all[index].note);
  }
  return analysis;
}

void write_null_values_csv(std::ostream& stream, const SignificanceAnalysis& analysis) {
  io::CsvWriter csv(stream);
  csv.text("draw");
  for (const StatisticTest& test : analysis.tests) csv.text(test.name);
  csv.end_row();
  for (std::uint64_t draw = 0; draw < analysis.draws.count; ++draw) {
    csv.integer(draw);
    for (const StatisticTest& test : analysis.tests) csv.number(test.values[draw]);
    csv.end_row();
  }
}

}  // namespace mgmoments::analysis
