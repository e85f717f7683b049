#pragma once

#include <nlohmann/json_fwd.hpp>

namespace mgmoments::cli {

/// Prints an object to standard output: as JSON, or else as a table with a line for each key.
void print_summary(const nlohmann::ordered_json& summary, bool as_json);

}  // namespace mgmoments::cli
