#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "mgmoments/analysis/statistics.hpp"
#include "mgmoments/runs/draws.hpp"

namespace mgmoments::analysis {

inline constexpr std::uint64_t kDefaultTestDraws = 999;

/// One statistic against its values on the draws. Draws where it is NaN are left out, and a figure
/// that is then undefined is NaN.
struct StatisticTest {
  std::string name;
  std::string null = {};  ///< the Statistic's
  double observed = 0;
  std::vector<double> values;  ///< by draw
  std::uint64_t defined = 0;   ///< draws that gave a number
  double mean = 0;
  double sd = 0;
  double z = 0;
  double p_upper = 1;  ///< (1 + draws at least as large) / (1 + draws), so never 0
  double p_lower = 1;
  double p_value = 1;  ///< two-sided: twice the smaller, at most 1
  /// The Monte Carlo standard errors of those three, for independent draws.
  double p_upper_se = 0;
  double p_lower_se = 0;
  double p_value_se = 0;
};

/// Values that differ from the observed one by rounding alone count as equal to it.
StatisticTest compare_with_draws(std::string name, double observed, std::vector<double> values);

struct SignificanceAnalysis {
  Model model;
  runs::DrawRecord draws;
  std::vector<StatisticTest> tests = {};
  std::vector<std::string> notes = {};  ///< the statistics'
};

/// Monte Carlo tests against random graphs with the network's degrees, under its model. What a
/// statistic throws is passed on. Throws InputError for a bare degree sequence.
SignificanceAnalysis test_statistics(const Network& network, const Statistics& statistics,
                                     const runs::DrawOptions& options,
                                     const samplers::Registry& samplers,
                                     const Monitor& monitor = {});

nlohmann::ordered_json to_json(const SignificanceAnalysis& analysis);

}  // namespace mgmoments::analysis
