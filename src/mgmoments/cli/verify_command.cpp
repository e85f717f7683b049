#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/reading_options.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/runs/verify.hpp"

namespace mgmoments::cli {
namespace {

struct VerifyArguments {
  std::string path;
  std::optional<std::string> input;
  io::ReadOptions reading;
  int threads = 0;
  bool json = false;
};

void run_verify(const VerifyArguments& arguments, Context& context) {
  const Result stored = io::ResultFile(arguments.path).read_and_check();
  std::optional<Network> input;
  if (arguments.input) {
    NetworkInput given{*arguments.input, arguments.reading};
    given.options.brought = {stored.space.model(), arguments.path};
    input = given.read(context);
  }
  runs::Verdict verdict;
  try {
    verdict = runs::verify(stored, {arguments.threads, context.ranks, input ? &*input : nullptr},
                           samplers::builtin_samplers(), context.monitor);
  } catch (const InputError& error) {
    throw InputError("cannot verify {}: {}", arguments.path, error.what());
  }
  context.monitor.progress({});
  print_summary(runs::verdict_json(verdict, stored), arguments.json);
  if (!verdict.verified()) context.status = ExitStatus::kFailed;
}

}  // namespace

void add_verify_command(CLI::App& app, Context& context) {
  const auto arguments = std::make_shared<VerifyArguments>();
  CLI::App& command =
      *app.add_subcommand("verify", "Recompute a ground truth from its own record, and compare");
  command.add_option("TRUTH", arguments->path, "A result file")->required();
  command.add_option("--input", arguments->input, "Also check that it was made from this network")
      ->type_name("FILE");
  add_reading_options(command, arguments->reading);
  add_threads_option(command, arguments->threads);
  add_json_flag(command, arguments->json);
  command.callback([arguments, &context] { run_verify(*arguments, context); });
}

}  // namespace mgmoments::cli
