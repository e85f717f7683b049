#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "mgmoments/analysis/brought_model.hpp"
#include "mgmoments/bench/profile.hpp"
#include "mgmoments/cli/bench_options.hpp"
#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/reading_options.hpp"
#include "mgmoments/cli/score_text.hpp"
#include "mgmoments/cli/signals.hpp"
#include "mgmoments/cli/summary_text.hpp"

namespace mgmoments::cli {
namespace {

struct ProfileArguments {
  NetworkInput input;
  std::string truth_file;
  std::string folder;
  bench::ProfileOptions options;
  bool json = false;
};

void run_profile_command(ProfileArguments& arguments, Context& context) {
  NetworkInput& input = arguments.input;
  bench::ProfileOptions& options = arguments.options;
  if (!arguments.truth_file.empty()) {
    options.truth_file = arguments.truth_file;
    input.options.brought = analysis::model_of_file(arguments.truth_file);
  }
  // With a folder, the case says how it was read.
  const Network network = arguments.folder.empty()
                              ? input.read(context)
                              : io::read_network(input.path, input.options, context.monitor);
  if (std::filesystem::is_regular_file(input.path)) {
    options.read_again = [&input] { io::read_network(input.path, input.options); };
  }
  if (!arguments.folder.empty()) {
    options.folder = arguments.folder;
    allow_time_to_save();
  }
  const auto profile = bench::measure_profile(network, options, bench::Methods(), context.monitor);
  context.monitor.progress({});
  if (arguments.json) {
    print_summary(bench::to_json(profile), true);
  } else {
    const std::string tables = profile_text(profile);
    fmt::print("{}{}", tables, legend_for(tables));
  }
  context.status = exit_status_of(profile.heading.status);
}

void add_truth_options(CLI::App& command, ProfileArguments& arguments) {
  runs::SampleOptions& truth = arguments.options.truth;
  CLI::Option* file =
      command
          .add_option("--truth", arguments.truth_file, "A ground truth, in place of sampling one")
          ->type_name("FILE");
  command.add_option("--mean-error", truth.accuracy.mean_error, "The truth's mean se / omega")
      ->capture_default_str()
      ->excludes(file);
  command.add_option("--max-error", truth.accuracy.max_error, "The truth's largest se / omega")
      ->capture_default_str()
      ->excludes(file);
  command.add_option("--time-limit", truth.time_limit, "Wall seconds for the truth")
      ->excludes(file);
}

}  // namespace

void add_profile_command(CLI::App& app, Context& context) {
  const auto arguments = std::make_shared<ProfileArguments>();
  bench::ProfileOptions& options = arguments->options;
  CLI::App& command = *app.add_subcommand(
      "profile", "Solver against samplers: error against time, and where the time goes");
  add_network_input(command, arguments->input);
  command.add_option("-o,--output", arguments->folder, "Also write results and a report here")
      ->type_name("DIR");
  command
      .add_option("--samplers", options.settings.samplers,
                  "The samplers to time (default: all for the model)")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_estimators_option(command, options.estimators);
  command.add_option("--seconds", options.settings.seconds, "CPU seconds for each timed run")
      ->capture_default_str();
  command.add_option("--repeats", options.settings.repeats, "How often each time is taken")
      ->transform(whole_number(1))
      ->capture_default_str();
  add_truth_options(command, *arguments);
  add_seed_option(command, options.truth.seed);
  add_threads_option(command, options.truth.threads);
  add_json_flag(command, arguments->json);
  add_force_flag(command, options.force);
  command.callback([arguments, &context] { run_profile_command(*arguments, context); });
}

}  // namespace mgmoments::cli
