#include "mgmoments/cli/standings_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "mgmoments/bench/output/results_json.hpp"
#include "mgmoments/bench/standings.hpp"
#include "mgmoments/cli/score_text.hpp"
#include "mgmoments/cli/text_table.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::cli {
namespace {

/// Plain text, for a terminal or a paper.
struct Grid {
  std::string alignments;
  std::vector<std::vector<std::string>> rows;  ///< the header first
};

std::string pooled_text(const bench::PooledError& pooled) {
  return error_text(pooled.error, pooled.resolved);
}

std::string wall_text(double seconds) {
  return std::isfinite(seconds) ? seconds_text(seconds) : "";
}

std::string replicates_cell(const bench::Replicates& group, const std::string& estimator) {
  for (const auto& [name, outcome] : group.estimators) {
    if (name != estimator) continue;
    if (const auto* failure = std::get_if<bench::Failure>(&outcome)) {
      return failure->skipped ? "skipped" : "FAILED";
    }
    const auto& score = std::get<bench::PooledScore>(outcome);
    if (group.cases.size() == 1 || !score.mean.resolved) return pooled_text(score.mean);
    return fmt::format("{} [{}, {}]", pooled_text(score.mean), percent_text(score.min),
                       percent_text(score.max));
  }
  return "";
}

Grid cases_grid(const bench::Standings& standings, const std::vector<bench::CaseResult>& cases) {
  const auto model_of = [](const bench::CaseResult& scored) { return scored.heading.model; };
  const bool one_model =
      std::ranges::count(cases, cases.front().heading.model, model_of) == std::ssize(cases);
  Grid grid{"<" + std::string(standings.estimators.size(), '>') + "<", {{"mean error in omega"}}};
  for (const auto& [name, standing] : standings.estimators) grid.rows[0].push_back(name);
  if (one_model) grid.rows[0].push_back(cases.front().heading.model.words());
  for (const bench::Replicates& group : standings.replicates) {
    auto& row = grid.rows.emplace_back(1, group.name);
    if (group.cases.size() > 1) row[0] += fmt::format(" ({} seeds)", group.cases.size());
    for (const auto& [name, standing] : standings.estimators)
      row.push_back(replicates_cell(group, name));
    if (!one_model) row.push_back(cases[group.cases.front()].heading.model.words());
  }
  return grid;
}

Grid summary_grid(const bench::Standings& standings) {
  Grid grid{
      "<>><>>",
      {{"estimator", "typical error", "worst error", "worst case", "resolved", "typical time"}}};
  for (const auto& [name, standing] : standings.estimators) {
    if (standing.cases == 0) continue;
    grid.rows.push_back({name, pooled_text(standing.typical), pooled_text(standing.worst),
                         standing.worst_case,
                         fmt::format("{} of {}", standing.resolved, standing.cases),
                         wall_text(standing.wall_seconds)});
  }
  return grid;
}

Grid one_case_grid(const bench::CaseResult& scored) {
  Grid grid{"<>>>>", {{"estimator", "mean error", "rms error", "largest error", "time"}}};
  for (const auto& [name, outcome] : scored.estimators) {
    const auto* score = std::get_if<bench::Score>(&outcome);
    if (score == nullptr) continue;
    auto& row = grid.rows.emplace_back(1, name);
    const bench::Errors& errors = score->omega.errors;
    for (const bench::Measure& measure : {errors.mean, errors.rms, errors.max}) {
      row.push_back(error_text(measure.shown(), measure.resolved));
    }
    row.push_back(wall_text(score->wall_seconds));
  }
  return grid;
}

std::string terminal_text(const Grid& grid) {
  TextTable table(grid.alignments);
  for (const auto& row : grid.rows) table.add_row(row);
  return table.text();
}

/// One line for each estimator that was skipped, or else that failed, with its first reason.
std::string refusal_lines(const std::vector<bench::CaseResult>& cases, bool skipped) {
  std::map<std::string, std::vector<std::string>> reasons;
  for (const bench::CaseResult& scored : cases) {
    for (const auto& [name, outcome] : scored.estimators) {
      const auto* failure = std::get_if<bench::Failure>(&outcome);
      if (failure == nullptr || failure->skipped != skipped) continue;
      reasons[name].push_back(scored.heading.name + ": " + failure->error);
    }
  }
  std::string lines;
  for (const auto& [name, each] : reasons) {
    lines += fmt::format("{}: {} on {}{}\n", skipped ? "skipped" : "failed", printable(name),
                         each.size() > 1 ? fmt::format("{} cases, such as ", each.size()) : "",
                         printable(each.front()));
  }
  return lines;
}

std::string latex_text(std::string_view text) {
  static const std::map<char, std::string_view> named{{'\\', "\\textbackslash{}"},
                                                      {'~', "\\textasciitilde{}"},
                                                      {'^', "\\textasciicircum{}"},
                                                      {'<', "$<$"},
                                                      {'>', "$>$"},
                                                      {'|', "$|$"},
                                                      {'[', "{[}"},
                                                      {'*', "{*}"}};
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("#$%&_{}").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += named.contains(letter) ? named.at(letter) : std::string_view(&letter, 1);
  }
  return escaped;
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("\\`*_[]<>|&~$").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string joined_cells(std::vector<std::string> cells, std::string (*escape)(std::string_view),
                         std::string_view between) {
  for (std::string& cell : cells) cell = escape(cell);
  return fmt::to_string(fmt::join(cells, between));
}

std::string latex_table(const Grid& grid, const std::string& caption) {
  std::string columns;
  for (const char alignment : grid.alignments) columns += alignment == '<' ? 'l' : 'r';
  std::string body;
  for (const auto& row : grid.rows) {
    body += fmt::format("    {} \\\\\n{}", joined_cells(row, latex_text, " & "),
                        body.empty() ? "    \\hline\n" : "");
  }
  return fmt::format(
      "\\begin{{table}}\n  \\centering\n  \\caption{{{}}}\n  \\begin{{tabular}}{{{}}}\n    "
      "\\hline\n{}    \\hline\n"
      "  \\end{{tabular}}\n\\end{{table}}\n",
      latex_text(caption), columns, body);
}

std::string markdown_table(const Grid& grid, const std::string& caption) {
  std::string rule = "|";
  for (const char alignment : grid.alignments) rule += alignment == '<' ? "---|" : "--:|";
  std::string body;
  for (const auto& row : grid.rows) {
    body += fmt::format("| {} |\n{}", joined_cells(row, markdown_text, " | "),
                        body.empty() ? rule + "\n" : "");
  }
  return fmt::format("{}\n{}\n", body, markdown_text(caption));
}

std::string caption_of(const std::vector<bench::CaseResult>& cases, std::size_t distinct) {
  std::set<std::string> models;
  for (const bench::CaseResult& scored : cases) models.insert(scored.heading.model.words());
  const std::string model =
      models.size() == 1 ? "the " + *models.begin() : fmt::format("{} models", models.size());
  const std::string about =
      cases.size() == 1
          ? fmt::format(
                "Relative errors in the expected adjacency matrix of {} under {}, and wall times.",
                cases.front().heading.name, model)
          : fmt::format(
                "Mean relative error in the expected adjacency matrix, and wall time, over {} "
                "under {}. Typical is the median.",
                io::count_of(distinct, "case"), model);
  return about + " An error after < is an upper bound at 95% confidence.";
}

/// A row for each case, a line for each estimator that was skipped, and a row for each estimator.
std::string standings_text(const std::vector<bench::CaseResult>& cases) {
  const bench::Standings standings = bench::standings_of(cases);
  return fmt::format("{}{}\n{}", terminal_text(cases_grid(standings, cases)),
                     refusal_lines(cases, true), terminal_text(summary_grid(standings)));
}

std::string unfinished_lines(const std::vector<bench::CaseResult>& cases) {
  std::string lines = refusal_lines(cases, false);
  for (const bench::CaseResult& scored : cases) {
    const std::string own = printable(scored.heading.name);
    if (scored.error) {
      lines += fmt::format("{}: {}: {}\n", bench::name_of(scored.heading.status), own,
                           printable(*scored.error));
    } else if (scored.heading.status == bench::Status::kUnconverged ||
               (scored.truth && !scored.truth->converged)) {
      lines += fmt::format("unconverged: {}\n", own);
    }
  }
  return lines;
}

}  // namespace

std::string suite_text(const std::vector<bench::CaseResult>& cases, bool details) {
  std::string tables;
  for (const auto& scored : cases) {
    if (details || cases.size() == 1 || scored.profile) tables += case_text(scored) + "\n";
  }
  if (cases.size() > 1) tables += standings_text(cases) + "\n";
  return tables + legend_for(tables) + unfinished_lines(cases) + verdict_line(cases);
}

std::string paper_table(const std::vector<bench::CaseResult>& cases,
                        const std::filesystem::path& file) {
  if (file.extension() != ".tex" && file.extension() != ".md") {
    throw InputError("--table takes a file that ends in .tex or .md, not {}", file.string());
  }
  const bench::Standings standings = bench::standings_of(cases);
  const Grid grid = cases.size() == 1 ? one_case_grid(cases.front()) : summary_grid(standings);
  if (grid.rows.size() == 1) throw InputError("no estimator has a score in these results");
  const std::string caption = caption_of(cases, standings.replicates.size());
  return file.extension() == ".tex" ? latex_table(grid, caption) : markdown_table(grid, caption);
}

}  // namespace mgmoments::cli
