#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "mgmoments/bench/results.hpp"

namespace mgmoments::cli {

/// What a run prints: one case in full, or else a summary, after every case if `details` are
/// wanted; then what failed or stopped short, and the verdict.
std::string suite_text(const std::vector<bench::CaseResult>& cases, bool details);

/// Each estimator's errors and times, as LaTeX or Markdown by the file's extension. Throws
/// InputError for any other.
std::string paper_table(const std::vector<bench::CaseResult>& cases,
                        const std::filesystem::path& file);

}  // namespace mgmoments::cli
