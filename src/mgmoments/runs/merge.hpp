#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/result.hpp"

namespace mgmoments::runs {

/// Pools `other` into `pool`, as if one run had made the draws of both. They must be ground truths
/// of one sampler for the same model and degrees, with no seed in common. `converged` and the notes
/// are left for the caller to judge.
void pool_into(Result& pool, const Result& other);

/// Why the errors of a pool cannot be trusted, even if its runs agree; empty if they can.
std::vector<std::string> shortcomings_of_pool(const Result& pool);

struct MergeOptions {
  /// What the merged result must reach to count as converged. Without it, that is either the
  /// default accuracy, or that every input has converged.
  std::optional<Accuracy> accuracy;
  bool force = false;
};

/// Pools result files, holding two at a time. Their order does not change the bits; labels and
/// credit are the first's. Throws InputError for any that cannot be pooled, before reading
/// matrices.
Result merge_files(const std::vector<std::filesystem::path>& inputs,
                   const std::filesystem::path& output, const MergeOptions& options,
                   const Monitor& monitor = {});

}  // namespace mgmoments::runs
