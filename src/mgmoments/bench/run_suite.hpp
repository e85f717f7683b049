#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "mgmoments/bench/methods.hpp"
#include "mgmoments/bench/suite/suite.hpp"
#include "mgmoments/core/monitor.hpp"

namespace mgmoments::bench {

struct RunOptions {
  std::filesystem::path folder;
  int threads = 0;     ///< 0: every core; never changes an error
  bool force = false;  ///< replace truths and results that belong to another suite or case
  runs::Ranks* ranks = nullptr;  ///< the processes that share the sampling of the truths
};

/// The main job: each case's ground truth, reused or resumed where the folder has it, and each
/// estimator's errors and times. Writes the folder of docs/suites.md, and gives its results,
/// less the cases that the file keeps from earlier runs because this one leaves them out. A case
/// that fails or is stopped does not throw: its status and the suite's say so. Throws InputError,
/// before any sampling, if the folder is unfit.
SuiteResult measure_suite(const Suite& suite, const RunOptions& options, const Methods& methods,
                          const Monitor& monitor = {});

/// The same as `run --json` prints it.
nlohmann::ordered_json run_suite(const Suite& suite, const RunOptions& options,
                                 const Methods& methods, const Monitor& monitor = {});

/// The same for all that read_suite() finds in a file.
nlohmann::ordered_json run_suite(const std::filesystem::path& file, const RunOptions& options,
                                 const Methods& methods, const Monitor& monitor = {});

}  // namespace mgmoments::bench
