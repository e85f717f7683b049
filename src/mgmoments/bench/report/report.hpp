#pragma once

#include <cstddef>
#include <filesystem>

#include "mgmoments/bench/results.hpp"
#include "mgmoments/core/monitor.hpp"

namespace mgmoments::bench {

/// FOLDER/results.json. Throws InputError if it is absent or damaged.
SuiteResult read_results(const std::filesystem::path& folder);

struct WrittenReport {
  std::filesystem::path page;
  std::size_t tables = 0;  ///< CSV files under figures/
};

/// Writes FOLDER/report.html, and each figure's data under FOLDER/figures/, from results.json and
/// the result files that it names. It neither samples nor estimates, and replaces an earlier
/// report. Throws InputError, with nothing written, if `folder` is not the output of a suite.
WrittenReport write_report(const std::filesystem::path& folder, const Monitor& monitor = {});

}  // namespace mgmoments::bench
