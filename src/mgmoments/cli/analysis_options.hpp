#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "mgmoments/analysis/null_model.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/reading_options.hpp"
#include "mgmoments/io/output_file.hpp"
#include "mgmoments/runs/draws.hpp"

namespace mgmoments::cli {

/// What the commands that analyse an observed network all take.
struct AnalysisArguments {
  NetworkInput input;
  std::string null{estimators::kAuto};
  std::string output;
  bool force = false;
  bool json = false;

  analysis::NullModel null_model(const Network& network, const Context& context) const {
    return analysis::choose_null(network, null, estimators::builtin_estimators(), context.monitor);
  }

  /// Empty if no output was asked for.
  std::unique_ptr<io::OutputFile> open_output() const {
    if (output.empty()) return nullptr;
    io::require_csv_name(output);
    auto file = std::make_unique<io::OutputFile>(output, force);
    file->require_distinct_from(input.path);
    file->require_distinct_from(null);
    return file;
  }
};

inline void add_analysis_arguments(CLI::App& command, AnalysisArguments& arguments,
                                   const std::string& null_help) {
  add_network_input(command, arguments.input);
  command.add_option("--null", arguments.null, null_help)
      ->type_name("NAME|FILE.h5")
      ->capture_default_str();
  add_json_flag(command, arguments.json);
}

inline CLI::Option* add_analysis_output(CLI::App& command, AnalysisArguments& arguments,
                                        const std::string& help) {
  add_force_flag(command, arguments.force);
  return command.add_option("-o,--output", arguments.output, help)->type_name("OUT.csv");
}

inline void add_draw_options(CLI::App& command, runs::DrawOptions& options) {
  command.add_option("-n,--draws", options.count, "Random graphs to draw")
      ->transform(whole_number(1))
      ->capture_default_str();
  command.add_option("--sampler", options.sampler, "The sampler that draws them")
      ->capture_default_str();
  add_seed_option(command, options.seed);
  add_threads_option(command, options.threads);
}

}  // namespace mgmoments::cli
