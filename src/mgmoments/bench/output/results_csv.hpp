#pragma once

#include <iosfwd>
#include <nlohmann/json_fwd.hpp>

namespace mgmoments::bench {

/// results.json as one row for each case and estimator. A case with no scores gets one row.
void write_results_csv(const nlohmann::ordered_json& results, std::ostream& stream);

}  // namespace mgmoments::bench
