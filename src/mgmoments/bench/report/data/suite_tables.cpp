#include <fmt/format.h>

#include "mgmoments/bench/report/data/measured_tables.hpp"
#include "mgmoments/bench/standings.hpp"

namespace mgmoments::bench::report {
namespace {

bool is_part_of_model(std::string_view parameter) {
  return parameter == "shape" || parameter == "model" || parameter == "loops";
}

/// "exponent = 2, nodes = 100": the parameters that stay fixed while others vary.
std::string fixed_parameters(const Named<Scalar>& parameters, const auto& varies) {
  std::string text;
  for (const auto& [name, value] : parameters) {
    if (varies(name)) continue;
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, scalar_text(value));
  }
  return text;
}

std::optional<double> number_in(const Scalar& scalar) {
  if (const auto* whole = std::get_if<std::int64_t>(&scalar)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&scalar)) return *real;
  return std::nullopt;
}

/// A row for each estimator on these replicates, along each number and the model that are swept.
void add_sweep_rows(const Replicates& group, const Model& model, FigureTable& sweeps,
                    FigureTable& models) {
  const Named<Scalar>& parameters = group.sweep.parameters;
  for (const auto& [estimator, outcome] : group.estimators) {
    const auto* score = std::get_if<PooledScore>(&outcome);
    if (score == nullptr) continue;
    const auto add = [&, &name = estimator](FigureTable& table, Row row) {
      row.insert(row.end(),
                 {group.name, name, score->measured, score->noise_floor, score->mean.resolved,
                  model.words(), score->mean.error, group.cases.size(), score->min, score->max});
      table.rows.push_back(std::move(row));
    };
    bool sweeps_models = false;
    for (const auto& parameter : parameters) {
      sweeps_models = sweeps_models || is_part_of_model(parameter.first);
      const auto number = number_in(parameter.second);
      if (!number) continue;
      const auto is_it = [&](const std::string& name) { return name == parameter.first; };
      add(sweeps,
          {group.sweep.group, parameter.first, *number, fixed_parameters(parameters, is_it)});
    }
    if (sweeps_models)
      add(models, {group.sweep.group, fixed_parameters(parameters, is_part_of_model)});
  }
}

}  // namespace

FigureTables suite_tables(const std::vector<CaseResult>& cases) {
  FigureTable truths{"truths",
                     {"case", "nodes", "edges", "density", "sampler", "mean_se", "max_se",
                      "noise_floor", "wall_seconds", "cpu_seconds", "converged", "model"}};
  FigureTable errors{"errors",
                     {"case", "nodes", "edges", "density", "estimator", "mean_error", "noise_floor",
                      "resolved", "wall_seconds", "cpu_seconds", "model", "error_or_bound"}};
  FigureTable sweeps{"sweeps", {"sweep", "parameter", "value", "fixed"}};
  FigureTable models{"models", {"sweep", "fixed"}};
  for (FigureTable* table : {&sweeps, &models}) {
    table->columns.insert(table->columns.end(),
                          {"case", "estimator", "mean_error", "noise_floor", "resolved", "model",
                           "error_or_bound", "replicates", "error_min", "error_max"});
  }

  for (const CaseResult& scored : cases) {
    if (!scored.truth) continue;
    const CaseHeading& about = scored.heading;
    const TruthSummary& truth = *scored.truth;
    const std::string model(about.model.words());
    truths.rows.push_back({about.name, about.nodes, about.edges, about.density, truth.sampler,
                           truth.mean_se, truth.max_se, truth.noise_floor, truth.wall_seconds,
                           truth.cpu_seconds, truth.converged, model});
    for (const auto& [estimator, outcome] : scored.estimators) {
      const Score* score = std::get_if<Score>(&outcome);
      if (score == nullptr) continue;
      const Errors& omega = score->omega.errors;
      errors.rows.push_back({about.name, about.nodes, about.edges, about.density, estimator,
                             omega.mean.value, omega.noise_floor, omega.mean.resolved,
                             score->wall_seconds, score->cpu_seconds, model, omega.mean.shown()});
    }
  }
  for (const Replicates& group : standings_of(cases).replicates) {
    add_sweep_rows(group, cases[group.cases.front()].heading.model, sweeps, models);
  }
  return {truths, errors, sweeps, models};
}

}  // namespace mgmoments::bench::report
