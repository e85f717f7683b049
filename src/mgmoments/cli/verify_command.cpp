#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/runs/verify.hpp"

namespace mgmoments::cli {

void add_verify_command(CLI::App& app, Context& context) {
  struct Arguments {
    std::string path;
    runs::VerifyOptions options;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command =
      *app.add_subcommand("verify", "Recompute a ground truth from its own record, and compare");
  command.add_option("TRUTH", arguments->path, "A result file")->required();
  add_threads_option(command, arguments->options.threads);
  add_json_flag(command, arguments->json);
  command.callback([arguments, &context] {
    arguments->options.ranks = context.ranks;
    const runs::Verdict verdict = runs::verify_file(arguments->path, arguments->options,
                                                    samplers::builtin_samplers(), context.monitor);
    print_summary(runs::verdict_json(verdict), arguments->json);
    if (!verdict.verified()) context.status = ExitStatus::kFailed;
  });
}

}  // namespace mgmoments::cli
