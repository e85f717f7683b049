#include <fmt/core.h>

#include <exception>
#include <string>

#include "mgmoments/cli/commands.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/core/version.hpp"

namespace mgmoments::cli {
namespace {

ExitStatus dispatch(int argc, char** argv) {
  CLI::App app("Moments of uniformly random multigraphs with fixed degrees", "mgmoments");
  app.set_version_flag("--version", std::string(program_version()));
  app.require_subcommand(1);
  Context context;
  context.monitor.note = [](std::string_view note) { fmt::print(stderr, "{}\n", note); };
  for (const auto add_command :
       {add_run_command, add_sample_command, add_estimate_command, add_compare_command,
        add_profile_command, add_report_command, add_info_command, add_export_command,
        add_merge_command, add_verify_command, add_draw_command, add_communities_command,
        add_edges_command, add_test_command}) {
    add_command(app, context);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::kDone : ExitStatus::kBadInput;
  }
  return context.status;
}

int fail(const std::exception& error, ExitStatus status) {
  std::fprintf(stderr, "mgmoments: %s\n", error.what());
  return static_cast<int>(status);
}

}  // namespace
}  // namespace mgmoments::cli

int main(int argc, char** argv) {
  using mgmoments::cli::ExitStatus;
  try {
    return static_cast<int>(mgmoments::cli::dispatch(argc, argv));
  } catch (const mgmoments::InputError& error) {
    return mgmoments::cli::fail(error, ExitStatus::kBadInput);
  } catch (const std::exception& error) {
    return mgmoments::cli::fail(error, ExitStatus::kFailed);
  }
}
