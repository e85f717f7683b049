#include "mgmoments/cli/score_text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

#include "mgmoments/cli/text_table.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::cli {
namespace {

std::string plain(const nlohmann::ordered_json& text) {
  return printable(text.get<std::string>());
}

std::string percent_cell(const nlohmann::ordered_json& ratio) {
  return std::isfinite(ratio.get<double>()) ? percent_text(ratio) : "unknown";
}

std::string seconds_cell(const nlohmann::ordered_json& seconds) {
  return std::isfinite(seconds.get<double>()) ? seconds_text(seconds) : "";
}

/// Parentheses mark what the truth's noise could account for.
std::string error_cell(const nlohmann::ordered_json& error, bool resolved) {
  return resolved ? percent_cell(error) + " " : "(" + percent_cell(error) + ")";
}

std::string spread_cell(const nlohmann::ordered_json& spread) {
  return fmt::format("{} [{}, {}]", seconds_cell(spread["median"]), seconds_cell(spread["min"]),
                     seconds_cell(spread["max"]));
}

std::string verdict(const nlohmann::ordered_json& errors) {
  if (errors["resolved"] == true) return "";
  if (errors.contains("resolving_draws")) {
    return fmt::format("not resolved: needs draws {} or more", errors["resolving_draws"].dump());
  }
  if (!errors.contains("resolving_accuracy")) return "not resolved";
  return fmt::format("not resolved: needs mean_error {:.2g} or less",
                     errors["resolving_accuracy"].get<double>());
}

std::string heading_lines(const nlohmann::ordered_json& scored) {
  std::string lines =
      fmt::format("{}: {} nodes, {}\n", plain(scored["name"]), scored["nodes"].dump(),
                  io::count_of(scored["edges"].get<std::uint64_t>(), "edge"));
  if (!scored.contains("truth")) return lines;
  const auto& truth = scored["truth"];
  lines += fmt::format("  truth by {}{}: se/omega {} mean, {} largest; {} wall, {} CPU\n",
                       plain(truth["sampler"]), truth.value("reused", false) ? " (reused)" : "",
                       percent_cell(truth["mean_se"]), percent_cell(truth["max_se"]),
                       seconds_cell(truth["wall_seconds"]), seconds_cell(truth["cpu_seconds"]));
  if (truth["converged"] == false) lines += "  the truth has NOT CONVERGED\n";
  for (const auto& note : truth["notes"]) lines += fmt::format("  truth: {}\n", plain(note));
  return lines;
}

/// Why methods have no row, and what those with one want known.
std::string remark_lines(const nlohmann::ordered_json& methods) {
  std::string lines;
  for (const auto& entry : methods.items()) {
    const auto& method = entry.value();
    if (method.contains("error")) {
      lines +=
          fmt::format("  {} {}: {}\n", printable(entry.key()),
                      method["skipped"] == true ? "skipped" : "FAILED", plain(method["error"]));
    }
    for (const auto& note : method.value("notes", nlohmann::ordered_json::array())) {
      lines += fmt::format("  {}: {}\n", printable(entry.key()), plain(note));
    }
  }
  return lines;
}

std::string errors_table(const nlohmann::ordered_json& estimators) {
  TextTable table("<<>>>>><", {"estimator", "moment", "mean error", "max error", "mass error",
                               "noise floor", "wall time"});
  for (const auto& entry : estimators.items()) {
    const auto& score = entry.value();
    if (score.contains("error")) continue;
    for (const std::string moment : {"omega", "chi", "sigma"}) {
      const bool first = moment == "omega";
      if (!first && !score.contains(moment)) continue;
      const auto& errors = first ? score : score[moment];
      table.add_row({first ? entry.key() : "", moment,
                     error_cell(errors["mean_error"], errors["resolved"]),
                     error_cell(errors["max_error"], errors["max_resolved"]),
                     error_cell(errors["mass_error"], errors["mass_resolved"]),
                     percent_cell(errors["noise_floor"]),
                     first ? seconds_cell(score["wall_seconds"]) : "", verdict(errors)});
    }
  }
  return table.text("  ");
}

std::string to_beat_cell(const nlohmann::ordered_json& times, const std::string& estimator) {
  if (!times.contains(estimator)) return "never";
  const auto& time = times[estimator];
  const char* mark = time["kind"] == "measured" ? "" : time["kind"] == "at_least" ? "> " : "~ ";
  return mark + seconds_cell(time["cpu_seconds"]);
}

std::string race_table(const nlohmann::ordered_json& profile) {
  std::vector<std::string> header{"estimator", "mean error", "CPU time"};
  for (const auto& sampler : profile["samplers"].items()) {
    if (!sampler.value().contains("error")) header.push_back(sampler.key() + " beats it in");
  }
  TextTable table("<" + std::string(header.size() - 1, '>'), header);
  for (const auto& entry : profile["estimators"].items()) {
    const auto& score = entry.value();
    if (score.contains("error")) continue;
    std::vector<std::string> row{entry.key(), error_cell(score["mean_error"], score["resolved"]),
                                 spread_cell(score["cpu_seconds"])};
    for (const auto& sampler : profile["samplers"]) {
      if (!sampler.contains("error")) row.push_back(to_beat_cell(sampler["to_beat"], entry.key()));
    }
    table.add_row(row);
  }
  return table.text("  ");
}

std::string curve_table(const nlohmann::ordered_json& curve) {
  if (curve.empty()) return "";
  TextTable table(">>><", {"draws", "mean error", "CPU time"});
  constexpr std::size_t kRows = 6;
  const std::size_t stride = (curve.size() + kRows - 1) / kRows;
  for (std::size_t i = (curve.size() - 1) % stride; i < curve.size(); i += stride) {
    table.add_row({curve[i]["draws"].dump(),
                   error_cell(curve[i]["mean_error"]["median"], curve[i]["resolved"]),
                   spread_cell(curve[i]["cpu_seconds"]),
                   curve[i]["warming_up"] == true ? "in warm-up" : ""});
  }
  return table.text("    ");
}

std::string sampler_lines(const std::string& name, const nlohmann::ordered_json& sampler) {
  TextTable costs("<<<");
  for (const auto& phase : sampler["phases"].items()) {
    costs.add_row({phase.key() + ", CPU", spread_cell(phase.value())});
  }
  for (const auto& step : sampler["thread_scaling"]) {
    costs.add_row(
        {step["threads"].dump() + (step["threads"] == 1 ? " thread" : " threads") + ", wall",
         spread_cell(step["wall_seconds"]),
         fmt::format("speed-up {:.2f}", step["speedup"].get<double>())});
  }
  costs.add_row(
      {"peak memory", fmt::format("{:.0f} MB", sampler["peak_memory_bytes"].get<double>() / 1e6)});
  return fmt::format("\n  sampler {}\n{}{}", printable(name), curve_table(sampler["curve"]),
                     costs.text("    "));
}

std::string profile_lines(const nlohmann::ordered_json& profile) {
  std::string lines = fmt::format(
      "  {}, {} threads; median [least, most] of {} repeats; ~ extrapolated, > a lower bound\n\n",
      plain(profile["machine"]["cpu"]), profile["threads"].dump(), profile["repeats"].dump());
  lines +=
      race_table(profile) + remark_lines(profile["estimators"]) + remark_lines(profile["samplers"]);
  const auto residuals = profile["solver"].value("residuals", std::vector<double>());
  if (!residuals.empty()) lines += "\n  omega1's residual by step:";
  for (const double residual : residuals) lines += fmt::format(" {:.1e}", residual);
  if (!residuals.empty()) lines += "\n";
  for (const auto& entry : profile["samplers"].items()) {
    if (!entry.value().contains("error")) lines += sampler_lines(entry.key(), entry.value());
  }
  return lines;
}

}  // namespace

std::string case_text(const nlohmann::ordered_json& scored) {
  std::string lines = heading_lines(scored);
  const auto estimators = scored.value("estimators", nlohmann::ordered_json::object());
  if (!estimators.empty()) lines += errors_table(estimators) + remark_lines(estimators);
  if (scored.contains("profile")) lines += "\n" + profile_lines(scored["profile"]);
  if (scored.contains("error")) {
    lines += fmt::format("  {}{}\n", scored["status"] == "failed" ? "FAILED: " : "",
                         plain(scored["error"]));
  }
  return lines;
}

std::string profile_text(const nlohmann::ordered_json& profile) {
  return heading_lines(profile) + profile_lines(profile);
}

std::string legend_for(std::string_view text) {
  if (text.find("%)") == std::string_view::npos) return "";
  return "In parentheses: not resolved, since the truth's own noise could account for it.\n";
}

}  // namespace mgmoments::cli
