#include <nlohmann/json.hpp>

#include "mgmoments/bench/report/data/json_cells.hpp"

namespace mgmoments::bench::report {

FigureTables profile_tables(const Json& profile) {
  FigureTable estimators{
      "profile_estimators",
      {"estimator", "cpu_seconds", "cpu_min", "cpu_max", "mean_error", "resolved"}};
  for (const auto& [name, score] : member(profile, "estimators").items()) {
    if (!score.contains("mean_error")) continue;
    estimators.rows.push_back(row_of(
        {name}, score,
        {"cpu_seconds/median", "cpu_seconds/min", "cpu_seconds/max", "mean_error", "resolved"}));
  }

  FigureTable solver{"profile_solver", {"step", "residual"}};
  for (const Json& residual : member(profile, "solver/residuals")) {
    solver.rows.push_back({solver.rows.size(), cell_of(residual)});
  }

  FigureTable curves{"profile_curves",
                     {"sampler", "draws", "cpu_seconds", "cpu_min", "cpu_max", "mean_error",
                      "error_min", "error_max", "resolved", "warming_up"}};
  FigureTable to_beat{"profile_to_beat", {"sampler", "estimator", "cpu_seconds", "kind"}};
  FigureTable phases{"profile_phases", {"sampler", "phase", "cpu_seconds", "cpu_min", "cpu_max"}};
  FigureTable threads{"profile_threads",
                      {"sampler", "threads", "wall_seconds", "wall_min", "wall_max", "speedup"}};
  FigureTable memory{"profile_memory", {"sampler", "peak_memory_bytes"}};
  for (const auto& [name, sampler] : member(profile, "samplers").items()) {
    if (sampler.contains("error")) continue;
    for (const Json& point : member(sampler, "curve")) {
      curves.rows.push_back(row_of(
          {name}, point,
          {"draws", "cpu_seconds/median", "cpu_seconds/min", "cpu_seconds/max", "mean_error/median",
           "mean_error/min", "mean_error/max", "resolved", "warming_up"}));
    }
    for (const auto& [estimator, time] : member(sampler, "to_beat").items()) {
      to_beat.rows.push_back(row_of({name, estimator}, time, {"cpu_seconds", "kind"}));
    }
    for (const auto& [phase, spread] : member(sampler, "phases").items()) {
      phases.rows.push_back(row_of({name, phase}, spread, {"median", "min", "max"}));
    }
    for (const Json& point : member(sampler, "thread_scaling")) {
      threads.rows.push_back(row_of(
          {name}, point,
          {"threads", "wall_seconds/median", "wall_seconds/min", "wall_seconds/max", "speedup"}));
    }
    memory.rows.push_back(row_of({name}, sampler, {"peak_memory_bytes"}));
  }
  return {estimators, curves, to_beat, solver, phases, threads, memory};
}

}  // namespace mgmoments::bench::report
