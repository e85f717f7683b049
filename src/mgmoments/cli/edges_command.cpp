#include <algorithm>
#include <iostream>

#include "mgmoments/cli/analysis_options.hpp"
#include "mgmoments/cli/text_table.hpp"

namespace mgmoments::cli {
namespace {

constexpr std::size_t kEdgesShown = 10;

struct EdgesArguments : AnalysisArguments {
  analysis::EdgeOptions options;
};

/// Windows share the rows, but each has at least its first.
void print_top_edges(const std::vector<analysis::InWindow<analysis::EdgeAnalysis>>& parts) {
  std::vector<std::string> header{"source", "target", "weight", "omega", "sigma", "z", "p", "q"};
  if (!parts[0].window.empty()) header.emplace_back("window");
  TextTable table(std::string("<<>>>>>><").substr(0, header.size()), header);
  const std::size_t shown = std::max<std::size_t>(1, kEdgesShown / parts.size());
  bool is_cut = false;
  for (const auto& [window, network, result] : parts) {
    for (const analysis::ScoredEdge& row :
         std::span(result.edges).first(std::min(result.edges.size(), shown))) {
      std::vector<std::string> cells{network.labels[row.edge.source],
                                     network.labels[row.edge.target],
                                     std::to_string(row.edge.weight)};
      for (const double value : {row.omega, row.sigma, row.z, row.p, row.q}) {
        cells.push_back(figure_text(value, 4));
      }
      if (!window.empty()) cells.push_back(window);
      table.add_row(cells);
    }
    is_cut = is_cut || result.edges.size() > shown;
  }
  if (is_cut) table.add_row({"..."});
  fmt::print("{}", table.text());
}

void run_edges(const EdgesArguments& arguments, const Context& context) {
  analysis::check_false_discovery_rate(arguments.options.false_discovery_rate);
  const auto output = arguments.open_output(true);
  const auto parts = arguments.analyse_each(context, {}, [&](const Network& network) {
    analysis::EdgeAnalysis result = analysis::surprising_edges(
        network, arguments.null_model(network, context), arguments.options, context.monitor);
    context.monitor.note(fmt::format(
        "{} of {} observed pairs have q <= {}, over {} pairs of nodes; {}, null {}, tails {}",
        result.discoveries, network.graph->edges().size(), result.false_discovery_rate,
        result.node_pairs, network.space.model().words(), result.null, result.tails()));
    return result;
  });
  const auto write = [&](std::ostream& stream) {
    analysis::write_edges(stream, io::graph_format(arguments.output), parts);
  };
  if (output) output->write_stream(write);
  if (arguments.json) {
    print_json(parts,
               [](const auto& part) { return analysis::to_json(part.result, part.network); });
  } else if (output) {
    print_top_edges(parts);
  } else {
    write(std::cout);
  }
}

}  // namespace

void add_edges_command(CLI::App& app, Context& context) {
  CLI::App& command =
      *app.add_subcommand("edges", "Rank the observed pairs by how surprising their weight is");
  const auto arguments = std::make_shared<EdgesArguments>();
  add_analysis_arguments(command, *arguments,
                         "The estimator, or result file, that gives the moments");
  add_analysis_output(command, *arguments, "Write the rows here, and print the first")
      ->type_name("OUT.csv|OUT.graphml");
  add_discovery_options(command, arguments->options.false_discovery_rate,
                        arguments->options.only_discoveries);
  add_threads_option(command, arguments->options.threads);
  command.callback([arguments, &context] { run_edges(*arguments, context); });
}

}  // namespace mgmoments::cli
