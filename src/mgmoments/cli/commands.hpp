#pragma once

#include <CLI/CLI.hpp>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/runs/ranks.hpp"

namespace mgmoments::cli {

enum class ExitStatus { kDone = 0, kFailed = 1, kBadInput = 2, kStoppedShort = 3 };

/// What main() lends to every command. A command that throws need not set `status`.
struct Context {
  Monitor monitor;
  runs::Ranks* ranks = nullptr;  ///< for SampleOptions
  ExitStatus status = ExitStatus::kDone;
};

void add_run_command(CLI::App& app, Context& context);
void add_sample_command(CLI::App& app, Context& context);
void add_estimate_command(CLI::App& app, Context& context);
void add_compare_command(CLI::App& app, Context& context);
void add_profile_command(CLI::App& app, Context& context);
void add_report_command(CLI::App& app, Context& context);
void add_info_command(CLI::App& app, Context& context);
void add_export_command(CLI::App& app, Context& context);
void add_merge_command(CLI::App& app, Context& context);
void add_verify_command(CLI::App& app, Context& context);
void add_draw_command(CLI::App& app, Context& context);
void add_communities_command(CLI::App& app, Context& context);
void add_edges_command(CLI::App& app, Context& context);
void add_overlaps_command(CLI::App& app, Context& context);
void add_test_command(CLI::App& app, Context& context);

}  // namespace mgmoments::cli
