#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/core/monitor.hpp"

namespace mgmoments::bench {

/// Another program, run without a shell.
struct Process {
  std::vector<std::string> arguments;  ///< the program first
  std::filesystem::path folder;        ///< where it runs
  std::optional<double> time_limit;    ///< wall seconds
};

struct ProcessTimes {
  double wall_seconds = 0;
  double cpu_seconds = 0;  ///< its own and its children's
};

/// The program's file: on PATH, or from the process's folder if its name has a slash.
/// Throws InputError if there is none.
std::filesystem::path find_program(const Process& process);

/// Runs it to its end, with no input and all its output in `log`. If it fails or overruns, throws
/// std::runtime_error with the end of that output. A stop kills it and throws Interrupted.
ProcessTimes run_process(const Process& process, const std::filesystem::path& log,
                         const Monitor& monitor);

}  // namespace mgmoments::bench
