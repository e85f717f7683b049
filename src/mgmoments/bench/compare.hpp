#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/bench/methods.hpp"
#include "mgmoments/bench/results.hpp"
#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/result.hpp"

namespace mgmoments::bench {

/// A user's matrix (.npy, .csv, .h5) or a result file.
struct EstimateFile {
  std::string name;
  std::filesystem::path path;
};

struct CompareOptions {
  std::optional<std::vector<std::string>> estimators;  ///< by default, all in the Methods
  std::vector<EstimateFile> files;
};

/// Each estimator's errors and times against a ground truth or an exact count, under its model. An
/// estimator that fails gets a Failure, and the case's status says so. Throws InputError for an
/// unknown name, a bad file, or a `truth` that is only an estimate.
CaseResult score_estimators(const Result& truth, const CompareOptions& options,
                            const Methods& methods, const Monitor& monitor = {});

/// The same as `compare --json` prints it.
nlohmann::ordered_json compare(const Result& truth, const CompareOptions& options,
                               const Methods& methods, const Monitor& monitor = {});

}  // namespace mgmoments::bench
