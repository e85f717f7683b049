#include <memory>
#include <string>

#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/io/results/export.hpp"

namespace mgmoments::cli {

void add_export_command(CLI::App& app, Context& context) {
  struct Arguments {
    std::string input;
    std::string output;
    io::ExportOptions options;
  };
  const auto arguments = std::make_shared<Arguments>();
  io::ExportOptions& options = arguments->options;
  CLI::App& command = *app.add_subcommand(
      "export", "Write a result's moments as a matrix or a pair list, or a copy for publication");
  command.add_option("RESULT", arguments->input, "A result file")->required();
  command.add_option("-o,--output", arguments->output, "A .csv, .npy or .h5 file")->required();
  auto* moment = command
                     .add_option("--moment", options.moments,
                                 "omega (default), chi, sigma, omega_se, ...; with --pairs, a list")
                     ->delimiter(',')
                     ->allow_extra_args(false);
  auto* pairs = command.add_flag_callback(
      "--pairs", [&options] { options.shape = io::ExportShape::kPairs; },
      "A row for each pair of nodes, in place of the matrix");
  command.add_option("--at-least", options.at_least,
                     "Only the pairs whose first moment reaches this");
  command
      .add_flag_callback(
          "--publish", [&options] { options.shape = io::ExportShape::kPublication; },
          "A copy of the result without /state, which compare and verify still accept")
      ->excludes(moment, pairs);
  command.add_flag_callback(
      "--no-labels", [&options] { options.labels = false; },
      "Number the nodes, and drop their names");
  add_force_flag(command, options.force);
  command.callback([arguments, &context] {
    io::export_result(arguments->input, arguments->output, arguments->options, context.monitor);
  });
}

}  // namespace mgmoments::cli
