#pragma once

#include <filesystem>

#include "mgmoments/bench/run_suite.hpp"

/// A case's own ground truth, in its file: counted, sampled, resumed or reused.
namespace mgmoments::bench {

struct CaseTruth {
  Result result;
  bool reused = false;
};

/// Throws InputError if the file holds something that case_truth() could only replace.
void check_truth_file(const Case& current, const std::filesystem::path& path,
                      const samplers::Registry& samplers);

/// A sampled truth that the file holds already is carried on, even where the case may count.
CaseTruth case_truth(const Case& current, const std::filesystem::path& path,
                     const RunOptions& options, const samplers::Registry& samplers,
                     const Monitor& monitor);

/// Carries the sampled truth in the file on until the mean error of each estimate is resolved,
/// until a stop, or for `seconds` of wall time. It stays a finished truth wherever that ends.
void resolve_errors(CaseTruth& truth, const std::vector<const Submission*>& estimates,
                    double seconds, const Case& current, const std::filesystem::path& path,
                    const RunOptions& options, const samplers::Registry& samplers,
                    const Monitor& monitor);

}  // namespace mgmoments::bench
