#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/reading_options.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/cli/text_table.hpp"
#include "mgmoments/estimators/heaviest_pairs.hpp"
#include "mgmoments/estimators/registry.hpp"
#include "mgmoments/io/results/export.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/io/summary.hpp"
#include "mgmoments/io/tables/node_tables.hpp"
#include "mgmoments/runs/best_estimate.hpp"

namespace mgmoments::cli {
namespace {

struct EstimateArguments {
  NetworkInput input;
  std::string estimator{estimators::kAuto};
  std::optional<std::string> output;
  bool force = false;
  bool json = false;
};

// Counts are exact below 2^53.
std::string count_text(double graphs) {
  return graphs < 0x1p53 ? fmt::format("{:.0f}", graphs) : fmt::format("{:.12g}", graphs);
}

void print_estimate_overview(const Result& result) {
  TextTable table("<<");
  table.add_row({"estimator", result.method});
  table.add_row({"model", result.space.model().words()});
  const GraphSpace& space = result.space;
  const bool bipartite = space.model().is_bipartite();
  table.add_row({"nodes", bipartite ? fmt::format("{} rows, {} columns", space.row_count(),
                                                  space.column_count())
                                    : fmt::to_string(space.node_count())});
  table.add_row({"edges", fmt::to_string(result.space.edge_count())});
  const std::size_t of_columns = space.column_class_count();
  table.add_row({space.model().is_directed() ? "distinct (out, in)" : "distinct degrees",
                 bipartite ? fmt::format("{} of rows, {} of columns",
                                         space.class_count() - of_columns, of_columns)
                           : fmt::to_string(space.class_count())});
  const auto& indicators = result.indicators;
  if (indicators.contains("log10_graphs")) {
    table.add_row({"graphs", indicators.contains("graphs")
                                 ? count_text(indicators.at("graphs"))
                                 : fmt::format("10^{:.2f}", indicators.at("log10_graphs"))});
  }
  for (const auto& [key, name] : {std::pair{"omega", "omega"}, {"chi_sigma", "chi and sigma"}}) {
    const auto mean = indicators.find(fmt::format("{}_mean_error", key));
    if (mean == indicators.end()) continue;
    table.add_row(
        {fmt::format("error in {}", name),
         fmt::format("up to about {} on average, {} on the worst pair", percent_text(mean->second),
                     percent_text(indicators.at(fmt::format("{}_max_error", key))))});
  }
  table.add_row({"time", seconds_text(result.wall_seconds)});
  fmt::print("{}", table.text());
}

void print_heaviest_pairs(const nlohmann::ordered_json& pairs, const Model& model) {
  if (pairs.empty()) return;
  std::vector<std::string> header{"source", "target", model.is_directed() ? "out, in" : "degrees",
                                  "such pairs"};
  if (model.is_bipartite()) header = {"row", "column", "sums", "such pairs"};
  const std::size_t first_moment = header.size();
  for (const MomentField& field : kMomentFields) {
    if (pairs[0].contains(field.name)) header.emplace_back(field.name);
  }
  TextTable table("<<" + std::string(header.size() - 2, '>'), header);
  for (const auto& pair : pairs) {
    std::vector<std::string> row{pair["source"], pair["target"],
                                 pair["degrees"][0].dump() + ", " + pair["degrees"][1].dump(),
                                 pair["pairs"].dump()};
    for (std::size_t column = first_moment; column < header.size(); ++column) {
      row.push_back(fmt::format("{:.6g}", pair[header[column]].get<double>()));
    }
    table.add_row(row);
  }
  fmt::print("\nThe heaviest pairs:\n{}", table.text("  "));
}

void run_estimate(const EstimateArguments& arguments, const Context& context) {
  std::optional<io::OutputFile> output;
  bool matrix_only = false;
  if (arguments.output) {
    matrix_only = io::table_format(*arguments.output) != io::TableFormat::kHdf5;
    output.emplace(*arguments.output, arguments.force).require_distinct_from(arguments.input.path);
  }
  const Result result = runs::estimate(arguments.input.read(context), arguments.estimator,
                                       estimators::builtin_estimators(), context.monitor);
  if (matrix_only) {
    io::ExportOptions omega;
    omega.force = arguments.force;
    io::write_export(*output, result, arguments.input.path, omega, context.monitor);
  } else if (output) {
    io::write_result(*output, result);
    io::note_missing_matrices(result, context.monitor);
  }
  for (const std::string& note : result.notes) context.monitor.note(note);

  const nlohmann::ordered_json pairs = estimators::heaviest_pairs(result);
  if (arguments.json) {
    nlohmann::ordered_json summary = io::summarize(result);
    summary["heaviest_pairs"] = pairs;
    print_summary(summary, true);
    return;
  }
  print_estimate_overview(result);
  if (!output) print_heaviest_pairs(pairs, result.space.model());
}

}  // namespace

void add_estimate_command(CLI::App& app, Context& context) {
  const auto arguments = std::make_shared<EstimateArguments>();
  CLI::App& command = *app.add_subcommand("estimate", "Compute the moments at once");
  add_network_input(command, arguments->input);

  const estimators::Registry registry = estimators::builtin_estimators();
  std::vector<std::string> names{std::string(estimators::kAuto)};
  std::string help = "auto: aims at 2% in omega and 5% in chi and sigma on every pair";
  for (const estimators::Estimator& estimator : registry.entries()) {
    names.push_back(estimator.name);
    help += fmt::format("\n{}: {}", estimator.name, estimator.description);
  }
  command.add_option("--estimator", arguments->estimator, help)
      ->check(CLI::IsMember(names))
      ->capture_default_str();
  command.add_option("-o,--output", arguments->output,
                     "A result file (.h5), or the omega matrix alone (.csv, .npy)");
  add_force_flag(command, arguments->force);
  add_json_flag(command, arguments->json);
  command.callback([arguments, &context] { run_estimate(*arguments, context); });
}

}  // namespace mgmoments::cli
