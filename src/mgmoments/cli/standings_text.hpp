#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "mgmoments/bench/results.hpp"

namespace mgmoments::cli {

/// A row for each case, a line for each estimator that was skipped, and a row for each estimator.
std::string standings_text(const std::vector<bench::CaseResult>& cases);

/// A line for each case or estimator that failed or stopped short.
std::string unfinished_lines(const std::vector<bench::CaseResult>& cases);

/// Each estimator's errors and times, as LaTeX or Markdown by the file's extension. Throws
/// InputError for any other.
std::string paper_table(const std::vector<bench::CaseResult>& cases,
                        const std::filesystem::path& file);

}  // namespace mgmoments::cli
