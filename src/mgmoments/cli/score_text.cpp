#include "mgmoments/cli/score_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "mgmoments/bench/standings.hpp"
#include "mgmoments/cli/text_table.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::cli {
namespace {

std::string percent_cell(double ratio) {
  return std::isfinite(ratio) ? percent_text(ratio) : "unknown";
}

std::string seconds_cell(double seconds) {
  return std::isfinite(seconds) ? seconds_text(seconds) : "";
}

std::string error_cell(const bench::Measure& measure) {
  return error_text(measure.shown(), measure.resolved);
}

std::string spread_cell(const bench::Spread& spread) {
  return fmt::format("{} [{}, {}]", seconds_cell(spread.median), seconds_cell(spread.min),
                     seconds_cell(spread.max));
}

std::string advice(const bench::MomentScore& score) {
  if (score.resolving_draws) {
    return fmt::format("to resolve: draws {} or more", *score.resolving_draws);
  }
  if (!score.resolving_accuracy) return "";
  return fmt::format("to resolve: mean_error {:.2g} or less", *score.resolving_accuracy);
}

std::string heading_line(const bench::CaseHeading& heading) {
  const std::string size = heading.rows && heading.columns
                               ? fmt::format("{} x {}", *heading.rows, *heading.columns)
                               : std::to_string(heading.nodes);
  return fmt::format("{}: {} nodes, {}; {}\n", printable(heading.name), size,
                     io::count_of(heading.edges, "edge"), heading.model.words());
}

std::string truth_lines(const bench::TruthSummary& truth) {
  std::string lines =
      fmt::format("  truth by {}{}: se/omega {} mean, {} largest; {} wall, {} CPU\n",
                  printable(truth.sampler), truth.reused.value_or(false) ? " (reused)" : "",
                  percent_cell(truth.mean_se), percent_cell(truth.max_se),
                  seconds_cell(truth.wall_seconds), seconds_cell(truth.cpu_seconds));
  if (!truth.converged) lines += "  the truth has NOT CONVERGED\n";
  for (const std::string& note : truth.notes) {
    lines += fmt::format("  truth: {}\n", printable(note));
  }
  return lines;
}

/// Why methods have no row, and what those with one want known.
template <typename Value>
std::string remark_lines(const bench::Named<bench::Outcome<Value>>& methods) {
  std::string lines;
  for (const auto& [name, outcome] : methods) {
    if (const auto* failure = std::get_if<bench::Failure>(&outcome)) {
      lines += fmt::format("  {} {}: {}\n", printable(name),
                           failure->skipped ? "skipped" : "FAILED", printable(failure->error));
    } else if constexpr (requires(Value value) { value.notes; }) {
      for (const std::string& note : std::get<Value>(outcome).notes) {
        lines += fmt::format("  {}: {}\n", printable(name), printable(note));
      }
    }
  }
  return lines;
}

std::string errors_table(const bench::Named<bench::Outcome<bench::Score>>& estimators) {
  TextTable table("<<>>>>>><", {"estimator", "moment", "mean error", "rms error", "max error",
                                "mass error", "noise floor", "wall time"});
  const auto add_row = [&](const std::string& name, const char* moment,
                           const bench::MomentScore& score, const std::string& time) {
    const bench::Errors& errors = score.errors;
    table.add_row({name, moment, error_cell(errors.mean), error_cell(errors.rms),
                   error_cell(errors.max), error_cell(errors.mass),
                   percent_cell(errors.noise_floor), time, advice(score)});
  };
  for (const auto& [name, outcome] : estimators) {
    const auto* score = std::get_if<bench::Score>(&outcome);
    if (score == nullptr) continue;
    add_row(name, "omega", score->omega, seconds_cell(score->wall_seconds));
    if (score->chi) add_row("", "chi", *score->chi, "");
    if (score->sigma) add_row("", "sigma", *score->sigma, "");
  }
  return table.text("  ");
}

std::string to_beat_cell(const bench::SamplerProfile& sampler, const std::string& estimator) {
  using Kind = bench::TimeToBeat::Kind;
  for (const auto& [name, time] : sampler.to_beat) {
    if (name != estimator) continue;
    const char* mark = time.kind == Kind::kMeasured  ? ""
                       : time.kind == Kind::kAtLeast ? "> "
                                                     : "~ ";
    return mark + seconds_cell(time.cpu_seconds);
  }
  return "never";
}

std::string race_table(const bench::Profile& profile) {
  std::vector<std::string> header{"estimator", "mean error", "CPU time"};
  std::vector<const bench::SamplerProfile*> samplers;
  for (const auto& [name, outcome] : profile.samplers) {
    if (const auto* sampler = std::get_if<bench::SamplerProfile>(&outcome)) {
      header.push_back(name + " beats it in");
      samplers.push_back(sampler);
    }
  }
  TextTable table("<" + std::string(header.size() - 1, '>'), header);
  for (const auto& [name, outcome] : profile.estimators) {
    const auto* score = std::get_if<bench::RepeatedScore>(&outcome);
    if (score == nullptr) continue;
    const bench::Errors& errors = score->omega.errors;
    std::vector<std::string> row{name, error_cell(errors.mean), spread_cell(score->cpu_seconds)};
    for (const auto* sampler : samplers) row.push_back(to_beat_cell(*sampler, name));
    table.add_row(row);
  }
  return table.text("  ");
}

std::string curve_table(const std::vector<bench::CurvePoint>& curve) {
  if (curve.empty()) return "";
  TextTable table(">>><", {"draws", "mean error", "CPU time"});
  constexpr std::size_t kRows = 6;
  const std::size_t stride = (curve.size() + kRows - 1) / kRows;
  for (std::size_t i = (curve.size() - 1) % stride; i < curve.size(); i += stride) {
    const bench::CurvePoint& point = curve[i];
    const std::string error = percent_cell(point.mean_error.median);
    table.add_row({std::to_string(point.draws), point.resolved ? error + " " : "(" + error + ")",
                   spread_cell(point.cpu_seconds), point.warming_up ? "in warm-up" : ""});
  }
  return table.text("    ");
}

std::string sampler_lines(const std::string& name, const bench::SamplerProfile& sampler) {
  TextTable costs("<<<");
  for (const auto& [phase, cpu] : sampler.phases)
    costs.add_row({phase + ", CPU", spread_cell(cpu)});
  for (const bench::ThreadTiming& step : sampler.thread_scaling) {
    costs.add_row({io::count_of(step.threads, "thread") + ", wall", spread_cell(step.wall_seconds),
                   fmt::format("speed-up {:.2f}", step.speedup)});
  }
  costs.add_row({"peak memory",
                 fmt::format("{:.0f} MB", static_cast<double>(sampler.peak_memory_bytes) / 1e6)});
  return fmt::format("\n  sampler {}\n{}{}", printable(name), curve_table(sampler.curve),
                     costs.text("    "));
}

std::string profile_lines(const bench::Profile& profile) {
  std::string lines = fmt::format(
      "  {}, {} threads; median [least, most] of {} repeats; ~ extrapolated, > a lower bound\n\n",
      printable(profile.machine.cpu), profile.threads, profile.repeats);
  lines += race_table(profile) + remark_lines(profile.estimators) + remark_lines(profile.samplers);
  const auto* solver = std::get_if<bench::SolverProfile>(&profile.solver);
  if (solver != nullptr && !solver->residuals.empty()) {
    lines += "\n  omega1's residual by step:";
    for (const double residual : solver->residuals) lines += fmt::format(" {:.1e}", residual);
    lines += "\n";
  }
  for (const auto& [name, outcome] : profile.samplers) {
    const auto* sampler = std::get_if<bench::SamplerProfile>(&outcome);
    if (sampler != nullptr) lines += sampler_lines(name, *sampler);
  }
  return lines;
}

}  // namespace

std::string error_text(double error_or_bound, bool resolved) {
  if (resolved) return percent_cell(error_or_bound);
  return std::isfinite(error_or_bound) ? "< " + bench::bound_text(error_or_bound) : "unknown";
}

std::string verdict_line(const std::vector<bench::CaseResult>& cases) {
  const std::string verdict = bench::standings_of(cases).verdict;
  return verdict.empty() ? "" : printable(verdict) + "\n";
}

std::string case_text(const bench::CaseResult& scored) {
  std::string lines = heading_line(scored.heading);
  if (scored.truth) lines += truth_lines(*scored.truth);
  if (!scored.estimators.empty()) {
    lines += errors_table(scored.estimators) + remark_lines(scored.estimators);
  }
  if (scored.profile) lines += "\n" + profile_lines(*scored.profile);
  if (scored.error) {
    lines +=
        fmt::format("  {}{}\n", scored.heading.status == bench::Status::kFailed ? "FAILED: " : "",
                    printable(*scored.error));
  }
  return lines;
}

std::string profile_text(const bench::Profile& profile) {
  return heading_line(profile.heading) + truth_lines(profile.truth) + profile_lines(profile);
}

std::string legend_for(std::string_view text) {
  std::string lines;
  if (text.find(" < ") != std::string_view::npos) {
    lines += "<: not resolved from the truth's own noise; an upper bound at 95% confidence.\n";
  }
  if (text.find("%)") != std::string_view::npos) {
    lines += "In parentheses: the truth's own noise could account for it.\n";
  }
  return lines;
}

}  // namespace mgmoments::cli
