#pragma once

#include <nlohmann/json_fwd.hpp>

#include "mgmoments/bench/report/data/figure_table.hpp"

/// The tables that come from a suite's JSON. docs/report.md describes their columns. Each function
/// always gives the same tables, without rows where they do not apply.
namespace mgmoments::bench::report {

using Json = nlohmann::ordered_json;

/// From the "cases" of results.json: errors and times across cases, and along sweeps.
FigureTables suite_tables(const Json& cases);

/// From a case's "profile", or from null.
FigureTables profile_tables(const Json& profile);

/// From what analysis::modularity_vignette gave, or from null.
FigureTables vignette_tables(const Json& vignette);

}  // namespace mgmoments::bench::report
