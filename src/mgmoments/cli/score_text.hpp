#pragma once

#include <string>
#include <string_view>

#include "mgmoments/bench/results.hpp"

namespace mgmoments::cli {

/// "0.134%", or the bound of an error that is not resolved: "< 0.14%".
std::string error_text(double error_or_bound, bool resolved);

/// A heading, the truth, and a table of errors and times.
std::string case_text(const bench::CaseResult& scored);

/// Which estimator is best, as a line; empty if none has a score.
std::string verdict_line(const std::vector<bench::CaseResult>& cases);

std::string profile_text(const bench::Profile& profile);

/// The line that explains the bounds in such text, if it has any.
std::string legend_for(std::string_view text);

}  // namespace mgmoments::cli
