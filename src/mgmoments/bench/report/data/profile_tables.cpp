#include "mgmoments/bench/output/results_json.hpp"
#include "mgmoments/bench/report/data/measured_tables.hpp"

namespace mgmoments::bench::report {

FigureTables profile_tables(const std::optional<Profile>& measured) {
  const Profile profile = measured.value_or(Profile());
  FigureTable estimators{"profile_estimators",
                         {"estimator", "cpu_seconds", "cpu_min", "cpu_max", "mean_error",
                          "resolved", "error_or_bound"}};
  for (const auto& [name, outcome] : profile.estimators) {
    const auto* score = std::get_if<RepeatedScore>(&outcome);
    if (score == nullptr) continue;
    const Spread& cpu = score->cpu_seconds;
    const Errors& omega = score->omega.errors;
    estimators.rows.push_back({name, cpu.median, cpu.min, cpu.max, omega.mean.value,
                               omega.mean.resolved, omega.mean.shown()});
  }

  FigureTable solver{"profile_solver", {"step", "residual"}};
  if (const auto* steps = std::get_if<SolverProfile>(&profile.solver)) {
    for (const double residual : steps->residuals) {
      solver.rows.push_back({solver.rows.size(), residual});
    }
  }

  FigureTable curves{"profile_curves",
                     {"sampler", "draws", "cpu_seconds", "cpu_min", "cpu_max", "mean_error",
                      "error_min", "error_max", "resolved", "warming_up"}};
  FigureTable to_beat{"profile_to_beat", {"sampler", "estimator", "cpu_seconds", "kind"}};
  FigureTable phases{"profile_phases", {"sampler", "phase", "cpu_seconds", "cpu_min", "cpu_max"}};
  FigureTable threads{"profile_threads",
                      {"sampler", "threads", "wall_seconds", "wall_min", "wall_max", "speedup"}};
  FigureTable memory{"profile_memory", {"sampler", "peak_memory_bytes"}};
  for (const auto& [name, outcome] : profile.samplers) {
    const auto* sampler = std::get_if<SamplerProfile>(&outcome);
    if (sampler == nullptr) continue;
    for (const CurvePoint& point : sampler->curve) {
      const Spread& cpu = point.cpu_seconds;
      const Spread& error = point.mean_error;
      curves.rows.push_back({name, point.draws, cpu.median, cpu.min, cpu.max, error.median,
                             error.min, error.max, point.resolved, point.warming_up});
    }
    for (const auto& [estimator, time] : sampler->to_beat) {
      to_beat.rows.push_back({name, estimator, time.cpu_seconds, std::string(name_of(time.kind))});
    }
    for (const auto& [phase, cpu] : sampler->phases) {
      phases.rows.push_back({name, phase, cpu.median, cpu.min, cpu.max});
    }
    for (const auto& [count, wall, speedup] : sampler->thread_scaling) {
      threads.rows.push_back({name, count, wall.median, wall.min, wall.max, speedup});
    }
    memory.rows.push_back({name, sampler->peak_memory_bytes});
  }
  return {estimators, curves, to_beat, solver, phases, threads, memory};
}

}  // namespace mgmoments::bench::report
