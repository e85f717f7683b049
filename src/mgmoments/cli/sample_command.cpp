#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>
#include <string>

#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/reading_options.hpp"
#include "mgmoments/cli/signals.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/cli/truth_output.hpp"
#include "mgmoments/io/output_file.hpp"
#include "mgmoments/runs/sample_file.hpp"

namespace mgmoments::cli {
namespace {

struct SampleArguments {
  NetworkInput input;
  std::string output;
  runs::SampleOptions sampling;
  runs::FileOptions file;
  bool json = false;
};

void sample_and_report(SampleArguments& arguments, Context& context) {
  // Reading a large network takes a while, so a bad output is refused first.
  io::OutputFile(arguments.output, arguments.file.force || arguments.file.resume)
      .require_distinct_from(arguments.input.path);
  const Network network = arguments.input.read(context);
  arguments.sampling.ranks = context.ranks;
  allow_time_to_save();
  arguments.file.may_skip_warm_up = true;
  const Result truth =
      runs::sample_to_file(network, arguments.sampling, arguments.output, arguments.file,
                           samplers::builtin_samplers(), context.monitor);
  const bool done = runs::meets(truth, arguments.sampling);
  if (!done) context.status = ExitStatus::kStoppedShort;
  report_truth(truth, arguments.json,
               done ? "--resume with more --draws carries on."
                    : "The same command with --resume carries on.",
               context.monitor);
}

void run_sample(SampleArguments& arguments, Context& context) {
  try {
    sample_and_report(arguments, context);
  } catch (const runs::StoppedCold& stop) {
    context.status = ExitStatus::kStoppedShort;
    context.monitor.note(stop.what());
    if (arguments.json) {
      print_summary({{"method", stop.sampler}, {"converged", false}, {"saved", false}}, true);
    }
  }
}

std::string sampler_help() {
  std::string help = "auto: whichever suits the input";
  const samplers::Registry registry = samplers::builtin_samplers();
  for (const samplers::Sampler& sampler : registry.entries()) {
    help += fmt::format("\n{}: {}", sampler.name, sampler.description);
  }
  return help;
}

}  // namespace

void add_sample_command(CLI::App& app, Context& context) {
  const auto arguments = std::make_shared<SampleArguments>();
  runs::SampleOptions& sampling = arguments->sampling;
  CLI::App& command =
      *app.add_subcommand("sample", "Sample a ground truth, with a standard error for every entry");
  add_network_input(command, arguments->input);
  add_truth_output(command, arguments->output, arguments->file.force);
  command.add_option("--sampler", sampling.sampler, sampler_help())->capture_default_str();
  add_seed_option(command, sampling.seed);
  command.add_option("--chains", sampling.chains, "Independent chains (default: set by the input)")
      ->transform(whole_number(1));
  add_threads_option(command, sampling.threads);
  add_accuracy_options(command, sampling.accuracy);
  command.add_option("--draws", sampling.draws, "Draws of each chain, in place of an accuracy")
      ->transform(whole_number(1))
      ->excludes("--mean-error", "--max-error");
  command.add_option("--time-limit", sampling.time_limit, "Stop and save after this long")
      ->type_name("SECONDS");
  command.add_flag("--resume", arguments->file.resume,
                   "Carry on from the output, if there is one, to the accuracy now asked for");
  command
      .add_option("--checkpoint-every", arguments->file.checkpoint_seconds,
                  "Default: 30, or more where checkpoints would take 5% of the time")
      ->type_name("SECONDS");
  add_json_flag(command, arguments->json);
  command.callback([arguments, &context] { run_sample(*arguments, context); });
}

}  // namespace mgmoments::cli
