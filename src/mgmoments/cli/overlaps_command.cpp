#include <iostream>

#include "mgmoments/cli/analysis_options.hpp"
#include "mgmoments/cli/text_table.hpp"

namespace mgmoments::cli {
namespace {

constexpr std::size_t kOverlapsShown = 10;

struct OverlapsArguments : AnalysisArguments {
  analysis::OverlapOptions options;
  std::string side = "rows";
  std::string tail = "both";
  bool only_discoveries = false;
};

void print_strongest(const std::vector<analysis::ScoredOverlap>& rows, const Network& network) {
  TextTable table("<<>>>>>>",
                  {"source", "target", "shared", "mean", "sd", "z", "q_upper", "q_lower"});
  for (const auto& [source, target, score] : rows) {
    std::vector<std::string> cells{network.labels[source], network.labels[target],
                                   std::to_string(score.shared)};
    for (const double value : {score.mean, score.sd, score.z, score.q_upper, score.q_lower}) {
      cells.push_back(figure_text(value, 4));
    }
    table.add_row(cells);
  }
  fmt::print("{}", table.text());
}

void run_overlaps(OverlapsArguments& arguments, const Context& context) {
  arguments.options.side = analysis::parse_side(arguments.side);
  arguments.options.tail = analysis::parse_tail(arguments.tail);
  const auto output = arguments.open_output(true);
  const Network network = arguments.input.read(context);
  const analysis::OverlapAnalysis overlaps(network, arguments.options, samplers::builtin_samplers(),
                                           context.monitor);
  const analysis::OverlapSummary& summary = overlaps.summary();
  context.monitor.note(fmt::format(
      "of {} pairs of {}, {} share more and {} fewer than the degrees explain, at q <= {}; {}, {} "
      "draws",
      summary.node_pairs, arguments.side, summary.more, summary.fewer,
      arguments.options.false_discovery_rate, summary.model.words(), summary.draws.count));
  for (const std::string& note : summary.notes) context.monitor.note(note);

  const auto write = [&](std::ostream& stream) {
    // A progress line would land among rows that go to the terminal.
    const Monitor silent{.stop_requested = context.monitor.stop_requested};
    analysis::write_overlaps(stream, io::graph_format(arguments.output), network, overlaps,
                             arguments.only_discoveries, output ? context.monitor : silent);
  };
  if (output) output->write_stream(write);
  context.monitor.progress({});
  if (arguments.json) {
    print_summary(analysis::to_json(summary), true);
  } else if (output) {
    print_strongest(overlaps.strongest(kOverlapsShown, arguments.only_discoveries), network);
  } else {
    write(std::cout);
  }
}

}  // namespace

void add_overlaps_command(CLI::App& app, Context& context) {
  CLI::App& command = *app.add_subcommand(
      "overlaps", "Find the pairs that share more or fewer neighbours than their degrees explain");
  const auto arguments = std::make_shared<OverlapsArguments>();
  add_network_input(command, arguments->input);
  command
      .add_option("--side", arguments->side, "Whose pairs; a directed network's rows are sources")
      ->type_name("rows|columns")
      ->capture_default_str();
  command.add_option("--tail", arguments->tail, "Test for sharing more, fewer, or either")
      ->type_name("upper|lower|both")
      ->capture_default_str();
  add_discovery_options(command, arguments->options.false_discovery_rate,
                        arguments->only_discoveries);
  add_draw_options(command, arguments->options.draws)
      ->default_str("")
      ->description("Random graphs to draw (default: until the discoveries are resolved)");
  add_analysis_output(command, *arguments, "Write the rows here, and print the strongest")
      ->type_name("OUT.csv|OUT.graphml");
  add_json_flag(command, arguments->json);
  command.callback([arguments, &context] { run_overlaps(*arguments, context); });
}

}  // namespace mgmoments::cli
