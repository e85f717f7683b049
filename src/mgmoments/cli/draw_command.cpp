#include <iostream>
#include <nlohmann/json.hpp>

#include "mgmoments/analysis/draw_files.hpp"
#include "mgmoments/cli/analysis_options.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/io/summary.hpp"

namespace mgmoments::cli {
namespace {

struct DrawArguments {
  NetworkInput input;
  runs::DrawOptions options;
  std::string output;
  bool force = false;
  bool json = false;
};

void run_draw(const DrawArguments& arguments, const Context& context) {
  const Network network = arguments.input.read(context);
  const samplers::Registry samplers = samplers::builtin_samplers();
  if (arguments.output.empty()) {
    Monitor without_bar = context.monitor;  // it would be mixed into the rows on a terminal
    without_bar.progress = Monitor().progress;
    analysis::write_draws_csv(std::cout, network, arguments.options, samplers, without_bar);
    return;
  }
  const runs::DrawRecord record =
      analysis::write_draws({arguments.output, arguments.force, arguments.input.path}, network,
                            arguments.options, samplers, context.monitor);
  context.monitor.progress({});
  auto summary = io::summarize(network.space.model());
  summary.update(analysis::to_json(record));
  if (record.chains == 0 && !arguments.json) {
    summary.erase("spacing");
    summary["chains"] = "none: the draws are exact and independent";
  }
  print_summary(summary, arguments.json);
}

}  // namespace

void add_draw_command(CLI::App& app, Context& context) {
  CLI::App& command =
      *app.add_subcommand("draw", "Draw random graphs of the model, with the input's degrees");
  const auto arguments = std::make_shared<DrawArguments>();
  add_network_input(command, arguments->input);
  add_draw_options(command, arguments->options);
  CLI::Option* output =
      command
          .add_option("-o,--output", arguments->output,
                      "One table of all draws, or a folder with an edge list for each (default: "
                      "the table on standard output)")
          ->type_name("OUT.csv|DIR");
  add_force_flag(command, arguments->force);
  add_json_flag(command, arguments->json);
  command.get_option("--json")->needs(output);
  command.callback([arguments, &context] { run_draw(*arguments, context); });
}

}  // namespace mgmoments::cli
