#include <algorithm>
#include <cstdio>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include "mgmoments/cli/commands.hpp"
#include "mgmoments/cli/progress_display.hpp"
#include "mgmoments/cli/signals.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/core/version.hpp"
#include "mgmoments/runs/mpi_ranks.hpp"
#include "mgmoments/runs/shared_run.hpp"

namespace mgmoments::cli {
namespace {

ExitStatus dispatch(int argc, char** argv, ProgressDisplay& display, runs::Ranks& ranks) {
  CLI::App app("Moments of random graphs with fixed degrees, and tests against them", "mgmoments");
  app.set_version_flag(
      "--version", std::string(program_version()) + (runs::built_with_mpi() ? " with MPI" : ""));
  app.require_subcommand(0, 1);
  Context context;
  context.ranks = &ranks;
  context.monitor.progress = [&](const Progress& progress) { display.show(progress); };
  context.monitor.note = [&](std::string_view note) { display.note(note); };
  context.monitor.stop_requested = stop_requested;
  for (const auto add_command :
       {add_run_command, add_sample_command, add_estimate_command, add_compare_command,
        add_profile_command, add_report_command, add_info_command, add_export_command,
        add_merge_command, add_verify_command, add_draw_command, add_communities_command,
        add_edges_command, add_overlaps_command, add_test_command}) {
    add_command(app, context);
  }
  // CLI11 would answer a misspelt command with a list of all the arguments, backwards.
  if (argc > 1 && argv[1][0] != '-' &&
      app.get_subcommands([&](CLI::App* command) { return command->check_name(argv[1]); })
          .empty()) {
    throw InputError("unknown command '{}': --help lists them", argv[1]);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::kDone : ExitStatus::kBadInput;
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return ExitStatus::kBadInput;
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::runtime_error("cannot write to standard output");
  }
  return context.status;
}

/// Rank 0 runs the command. The other ranks only lend it their cores, and it tells them when to
/// stop.
ExitStatus run_on_rank(int argc, char** argv, ProgressDisplay& display, runs::Ranks& ranks) {
  if (ranks.leads()) return dispatch(argc, argv, display, ranks);
  allow_time_to_save();
  runs::serve_runs(ranks, samplers::builtin_samplers());
  return ExitStatus::kDone;
}

ExitStatus run_program(int argc, char** argv) {
  install_signal_handlers();
  ProgressDisplay display;
  const auto fail = [&](const std::string& cause, ExitStatus status) {
    display.note("mgmoments: " + cause);
    return status;
  };
  const std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
  const std::string command = arguments.empty() ? "" : arguments.front();
  const bool shares_work = command == "sample" || command == "run" || command == "verify";
  const auto ranks =
      runs::join_ranks(shares_work, arguments, [&](std::string_view note) { display.note(note); });
  try {
    return run_on_rank(argc, argv, display, *ranks);
  } catch (const Interrupted&) {
    display.show({});
    die_by_signal();
  } catch (const InputError& error) {
    return fail(error.what(), ExitStatus::kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", ExitStatus::kFailed);
  } catch (const std::exception& error) {
    return fail(error.what(), ExitStatus::kFailed);
  }
}

}  // namespace
}  // namespace mgmoments::cli

int main(int argc, char** argv) {
  return static_cast<int>(mgmoments::cli::run_program(argc, argv));
}
