#include <iostream>
#include <nlohmann/json.hpp>

#include "mgmoments/analysis/surprising_edges.hpp"
#include "mgmoments/cli/analysis_options.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/cli/text_table.hpp"

namespace mgmoments::cli {
namespace {

constexpr std::size_t kEdgesShown = 10;

struct EdgesArguments : AnalysisArguments {
  analysis::EdgeOptions options;
};

void print_top_edges(const analysis::EdgeAnalysis& result, const Network& network) {
  TextTable table("<<>>>>>>", {"source", "target", "weight", "omega", "sigma", "z", "p", "q"});
  for (const analysis::ScoredEdge& row :
       std::span(result.edges).first(std::min(result.edges.size(), kEdgesShown))) {
    std::vector<std::string> cells{network.labels[row.edge.source], network.labels[row.edge.target],
                                   std::to_string(row.edge.weight)};
    for (const double value : {row.omega, row.sigma, row.z, row.p, row.q}) {
      cells.push_back(fmt::format("{:.4g}", value));
    }
    table.add_row(cells);
  }
  if (result.edges.size() > kEdgesShown) table.add_row({"..."});
  fmt::print("{}", table.text());
}

void run_edges(const EdgesArguments& arguments, const Context& context) {
  const auto output = arguments.open_output();
  const Network network = arguments.input.read_against(arguments.null, context);
  const analysis::EdgeAnalysis result = analysis::surprising_edges(
      network, arguments.null_model(network, context), arguments.options, context.monitor);
  context.monitor.note(fmt::format(
      "{} of {} observed pairs have q <= {}, over {} pairs of nodes; {}, null {}, tails {}",
      result.discoveries, result.edges.size(), result.false_discovery_rate, result.node_pairs,
      network.space.model().words(), result.null, result.tails()));
  const auto write_csv = [&](std::ostream& stream) {
    analysis::write_edges_csv(stream, result, network.labels);
  };
  if (output) output->write_stream(write_csv);
  if (arguments.json) {
    print_summary(analysis::to_json(result, network), true);
  } else if (output) {
    print_top_edges(result, network);
  } else {
    write_csv(std::cout);
  }
}

}  // namespace

void add_edges_command(CLI::App& app, Context& context) {
  CLI::App& command =
      *app.add_subcommand("edges", "Rank the observed pairs by how surprising their weight is");
  const auto arguments = std::make_shared<EdgesArguments>();
  add_analysis_arguments(command, *arguments,
                         "The estimator, or result file, that gives the moments");
  add_analysis_output(command, *arguments, "Write the CSV here, and print its first rows");
  command
      .add_option("--fdr", arguments->options.false_discovery_rate,
                  "The false discovery rate at which discoveries are counted")
      ->capture_default_str();
  add_threads_option(command, arguments->options.threads);
  command.callback([arguments, &context] { run_edges(*arguments, context); });
}

}  // namespace mgmoments::cli
