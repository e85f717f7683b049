#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "mgmoments/bench/report/data/json_cells.hpp"

namespace mgmoments::bench::report {
namespace {

/// "exponent = 2, nodes = 100": the parameters that stay fixed while `varied` changes.
std::string fixed_parameters(const Json& parameters, const std::string& varied) {
  std::string text;
  for (const auto& [name, value] : parameters.items()) {
    if (name == varied) continue;
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name,
                        value.is_string() ? value.get<std::string>() : value.dump());
  }
  return text;
}

}  // namespace

FigureTables suite_tables(const Json& cases) {
  FigureTable truths{"truths",
                     {"case", "nodes", "edges", "density", "sampler", "mean_se", "max_se",
                      "noise_floor", "wall_seconds", "cpu_seconds", "converged"}};
  FigureTable errors{"errors",
                     {"case", "nodes", "edges", "density", "estimator", "mean_error", "noise_floor",
                      "resolved", "wall_seconds", "cpu_seconds"}};
  FigureTable sweeps{"sweeps",
                     {"sweep", "parameter", "value", "fixed", "case", "estimator", "mean_error",
                      "noise_floor", "resolved"}};

  for (const Json& entry : cases) {
    if (!entry.contains("truth")) continue;
    const Row size = row_of({}, entry, {"name", "nodes", "edges", "density"});
    truths.rows.push_back(row_of(size, entry.at("truth"),
                                 {"sampler", "mean_se", "max_se", "noise_floor", "wall_seconds",
                                  "cpu_seconds", "converged"}));
    const Json& parameters = member(entry, "sweep/parameters");
    for (const auto& [estimator, score] : member(entry, "estimators").items()) {
      if (!score.contains("mean_error")) continue;
      Row lead = size;
      lead.emplace_back(estimator);
      errors.rows.push_back(row_of(
          lead, score, {"mean_error", "noise_floor", "resolved", "wall_seconds", "cpu_seconds"}));
      for (const auto& [parameter, value] : parameters.items()) {
        if (!value.is_number()) continue;
        sweeps.rows.push_back(
            row_of({cell_of(member(entry, "sweep/group")), parameter, cell_of(value),
                    fixed_parameters(parameters, parameter), size.front(), estimator},
                   score, {"mean_error", "noise_floor", "resolved"}));
      }
    }
  }
  return {truths, errors, sweeps};
}

}  // namespace mgmoments::bench::report
