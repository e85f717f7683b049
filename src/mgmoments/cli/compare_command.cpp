#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "mgmoments/bench/compare.hpp"
#include "mgmoments/cli/bench_options.hpp"
#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/score_text.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/io/results/result_file.hpp"

namespace mgmoments::cli {
namespace {

struct CompareArguments {
  std::string truth;
  bench::CompareOptions options;
  bool json = false;
};

void run_compare_command(const CompareArguments& arguments, Context& context) {
  const auto scored = bench::score_estimators(io::read_result(arguments.truth), arguments.options,
                                              bench::Methods(), context.monitor);
  if (arguments.json) {
    print_summary(bench::to_json(scored), true);
  } else {
    const std::string table = case_text(scored);
    fmt::print("{}{}{}", table, legend_for(table), verdict_line({scored}));
  }
  context.status = exit_status_of(scored.heading.status);
}

}  // namespace

void add_compare_command(CLI::App& app, Context& context) {
  const auto arguments = std::make_shared<CompareArguments>();
  CLI::App& command =
      *app.add_subcommand("compare", "Score estimators, and your own, against a ground truth");
  command.add_option("TRUTH", arguments->truth, "A ground truth's .h5 file")->required();
  add_named_paths_option(command, "--estimate", "Also score this matrix (.npy, .csv or .h5)",
                         [arguments](const std::string& name, const std::string& path) {
                           arguments->options.files.push_back({name, path});
                         });
  add_estimators_option(command, arguments->options.estimators);
  add_json_flag(command, arguments->json);
  command.callback([arguments, &context] { run_compare_command(*arguments, context); });
}

}  // namespace mgmoments::cli
