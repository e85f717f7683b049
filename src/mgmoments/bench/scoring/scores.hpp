#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "mgmoments/bench/scoring/contender.hpp"
#include "mgmoments/bench/scoring/errors.hpp"

namespace mgmoments::bench {

/// Throws InputError, naming `source`, unless this is a ground truth or an exact count.
void require_truth(const Result& result, std::string_view source);

/// Throws InputError unless the file holds such a truth, for these degrees in this order.
Result read_truth(const std::filesystem::path& path, const GraphSpace& space);

/// The nodes that a result describes, without edges.
Network network_of(const Result& result);

/// What opens a case of results.json: its name, its size and where it came from.
nlohmann::ordered_json case_json(std::string_view name, const Network& network);

/// The "truth" of a case.
nlohmann::ordered_json truth_json(const Result& truth);

/// Nothing if either lacks that moment, or the truth's is nowhere positive.
std::optional<Errors> moment_errors(const Result& truth, const Submission& submission,
                                    ClassMatrix Moments::* moment);

/// One entry of a case's "estimators".
nlohmann::ordered_json score_json(const Result& truth, const Submission& submission);

/// The entry that `score` gives, or one that says why the estimator failed or was "skipped" as
/// unfit for an input so large. Only Interrupted passes through.
nlohmann::ordered_json score_or_error(const std::function<nlohmann::ordered_json()>& score);

/// The "status" of a case with these "estimators".
const char* case_status(const nlohmann::ordered_json& estimators, bool truth_fell_short);

}  // namespace mgmoments::bench
