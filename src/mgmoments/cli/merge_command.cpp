#include <memory>
#include <string>
#include <vector>

#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/truth_output.hpp"
#include "mgmoments/runs/merge.hpp"

namespace mgmoments::cli {

void add_merge_command(CLI::App& app, Context& context) {
  struct Arguments {
    std::vector<std::string> inputs;
    std::string output;
    Accuracy accuracy;
    runs::MergeOptions options;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("merge", "Pool ground truths that have different seeds");
  command.add_option("TRUTHS", arguments->inputs, "Two or more result files")->required();
  add_truth_output(command, arguments->output, arguments->options.force);
  add_accuracy_options(command, arguments->accuracy);
  add_json_flag(command, arguments->json);
  command.callback([arguments, &command, &context] {
    if (command.count("--mean-error") + command.count("--max-error") > 0) {
      arguments->options.accuracy = arguments->accuracy;
    }
    const Result pool = runs::merge_files({arguments->inputs.begin(), arguments->inputs.end()},
                                          arguments->output, arguments->options, context.monitor);
    if (!pool.converged) context.status = ExitStatus::kStoppedShort;
    report_truth(pool, arguments->json, "Resume the runs or add more, and merge again.",
                 context.monitor);
  });
}

}  // namespace mgmoments::cli
