#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "mgmoments/bench/run_suite.hpp"
#include "mgmoments/bench/suite/shipped.hpp"
#include "mgmoments/cli/bench_options.hpp"
#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/shipped_folder.hpp"
#include "mgmoments/cli/signals.hpp"
#include "mgmoments/cli/standings_text.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/cli/text_table.hpp"

namespace mgmoments::cli {
namespace {

struct RunArguments {
  std::string suite;
  std::string folder;
  bench::SuiteSelection selection;
  bench::RunOptions options;
  bool details = false;
  bool json = false;
};

void run_suite_command(RunArguments& arguments, Context& context) {
  arguments.options.folder = arguments.folder;
  arguments.options.ranks = context.ranks;
  const bench::Methods methods;
  const auto file = bench::find_suite(arguments.suite, shipped_suites_folder());
  const bench::Suite suite = bench::read_suite(file, arguments.selection, methods, context.monitor);
  allow_time_to_save();
  const auto results = bench::measure_suite(suite, arguments.options, methods, context.monitor);
  context.monitor.progress({});
  if (arguments.json) {
    print_summary(bench::to_json(results), true);
  } else {
    fmt::print("{}Report: {}\n", suite_text(results.cases, arguments.details),
               printable((arguments.options.folder / "report.html").string()));
  }
  context.status = exit_status_of(results.status);
}

}  // namespace

void add_run_command(CLI::App& app, Context& context) {
  const auto arguments = std::make_shared<RunArguments>();
  CLI::App& command = *app.add_subcommand(
      "run", "Benchmark estimators against ground truths, for every case of a suite");
  command.add_option("SUITE", arguments->suite, "A TOML file, or a shipped suite such as paper")
      ->required();
  command
      .add_option("-o,--output", arguments->folder,
                  "The folder of results; its ground truths are reused or resumed")
      ->type_name("DIR")
      ->required();
  command.add_option("--case", arguments->selection.cases, "Run only this case; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  add_named_paths_option(command, "--input", "Give the case NAME this network file",
                         [arguments](const std::string& name, const std::string& path) {
                           arguments->selection.inputs[name] = path;
                         });
  command.add_flag("--details", arguments->details, "Print every case in full, before the summary");
  add_threads_option(command, arguments->options.threads);
  add_json_flag(command, arguments->json);
  command.add_flag("--force", arguments->options.force,
                   "Replace another suite's results, and truths that no longer fit their case");
  command.callback([arguments, &context] { run_suite_command(*arguments, context); });
}

}  // namespace mgmoments::cli
