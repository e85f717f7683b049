#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <vector>

#include "mgmoments/bench/report/data/figure_table.hpp"
#include "mgmoments/bench/results.hpp"

/// The tables that come from what a suite measured. docs/report.md describes their columns. Each
/// function always gives the same tables, without rows where they do not apply.
namespace mgmoments::bench::report {

using Json = nlohmann::ordered_json;

/// Errors and times across cases, and along sweeps.
FigureTables suite_tables(const std::vector<CaseResult>& cases);

FigureTables profile_tables(const std::optional<Profile>& profile);

/// From what analysis::modularity_vignette gave, or from null.
FigureTables vignette_tables(const Json& vignette);

}  // namespace mgmoments::bench::report
