#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "mgmoments/bench/results.hpp"

/// The only place that knows how results.json spells the results.
namespace mgmoments::bench {

std::string_view name_of(Status status);
std::string_view name_of(TimeToBeat::Kind kind);

nlohmann::ordered_json to_json(const SuiteResult& results);
nlohmann::ordered_json to_json(const CaseResult& scored);
nlohmann::ordered_json to_json(const Profile& profile);

/// These throw InputError for what to_json() does not give. A case
/// that names no model is of multigraphs.
SuiteResult suite_from_json(const nlohmann::ordered_json& json);
CaseResult case_from_json(const nlohmann::ordered_json& json);

}  // namespace mgmoments::bench
