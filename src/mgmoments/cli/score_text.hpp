#pragma once

#include <string>
#include <string_view>

#include "mgmoments/bench/results.hpp"

namespace mgmoments::cli {

/// A heading, the truth, and a table of errors and times.
std::string case_text(const bench::CaseResult& scored);

std::string profile_text(const bench::Profile& profile);

/// The line that explains the parentheses in such text, if it has any.
std::string legend_for(std::string_view text);

}  // namespace mgmoments::cli
