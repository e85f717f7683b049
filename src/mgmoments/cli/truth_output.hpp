#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/result.hpp"

// What the commands that write a ground truth share.
namespace mgmoments::cli {

/// Adds the required -o, and --force.
void add_truth_output(CLI::App& command, std::string& path, bool& force);

/// Adds --mean-error and --max-error.
void add_accuracy_options(CLI::App& command, Accuracy& accuracy);

/// Prints the summary. `advice` says how to finish an unconverged result.
void report_truth(const Result& truth, bool json, const std::string& advice,
                  const Monitor& monitor);

}  // namespace mgmoments::cli
