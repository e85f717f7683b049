#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace mgmoments::cli {

/// A case of results.json as a heading, its truth, and a table of errors and times.
std::string case_text(const nlohmann::ordered_json& scored);

/// What bench::profile() gives, as tables.
std::string profile_text(const nlohmann::ordered_json& profile);

/// The line that explains the parentheses in such text, if it has any.
std::string legend_for(std::string_view text);

}  // namespace mgmoments::cli
