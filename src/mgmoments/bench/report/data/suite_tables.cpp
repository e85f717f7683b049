#include <fmt/format.h>

#include "mgmoments/bench/report/data/measured_tables.hpp"

namespace mgmoments::bench::report {
namespace {

/// "exponent = 2, nodes = 100": the parameters that stay fixed while `varied` changes.
std::string fixed_parameters(const Named<Scalar>& parameters, const std::string& varied) {
  std::string text;
  for (const auto& [name, value] : parameters) {
    if (name == varied) continue;
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, scalar_text(value));
  }
  return text;
}

std::optional<double> number_in(const Scalar& scalar) {
  if (const auto* whole = std::get_if<std::int64_t>(&scalar)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&scalar)) return *real;
  return std::nullopt;
}

}  // namespace

FigureTables suite_tables(const std::vector<CaseResult>& cases) {
  FigureTable truths{"truths",
                     {"case", "nodes", "edges", "density", "sampler", "mean_se", "max_se",
                      "noise_floor", "wall_seconds", "cpu_seconds", "converged", "model"}};
  FigureTable errors{"errors",
                     {"case", "nodes", "edges", "density", "estimator", "mean_error", "noise_floor",
                      "resolved", "wall_seconds", "cpu_seconds", "model"}};
  FigureTable sweeps{"sweeps",
                     {"sweep", "parameter", "value", "fixed", "case", "estimator", "mean_error",
                      "noise_floor", "resolved", "model"}};

  for (const CaseResult& scored : cases) {
    if (!scored.truth) continue;
    const CaseHeading& about = scored.heading;
    const TruthSummary& truth = *scored.truth;
    const std::string model(about.model.words());
    truths.rows.push_back({about.name, about.nodes, about.edges, about.density, truth.sampler,
                           truth.mean_se, truth.max_se, truth.noise_floor, truth.wall_seconds,
                           truth.cpu_seconds, truth.converged, model});
    const Sweep sweep = scored.sweep.value_or(Sweep());
    for (const auto& [estimator, outcome] : scored.estimators) {
      const Score* score = std::get_if<Score>(&outcome);
      if (score == nullptr) continue;
      const Errors& omega = score->omega.errors;
      errors.rows.push_back({about.name, about.nodes, about.edges, about.density, estimator,
                             omega.mean, omega.noise_floor, omega.mean_resolved,
                             score->wall_seconds, score->cpu_seconds, model});
      for (const auto& [parameter, value] : sweep.parameters) {
        const auto number = number_in(value);
        if (!number) continue;
        sweeps.rows.push_back({sweep.group, parameter, *number,
                               fixed_parameters(sweep.parameters, parameter), about.name, estimator,
                               omega.mean, omega.noise_floor, omega.mean_resolved, model});
      }
    }
  }
  return {truths, errors, sweeps};
}

}  // namespace mgmoments::bench::report
