#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/analysis/partition.hpp"
#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/network.hpp"
#include "mgmoments/estimators/registry.hpp"

namespace mgmoments::analysis {

struct VignetteOptions {
  std::vector<std::string> nulls{"omega0", "omega1"};  ///< estimators' names or result files
  std::uint64_t max_groups = 14;                       ///< the curves run from 2 groups to this
  std::optional<std::uint64_t> starts;                 ///< of the spectral method, for each k
  std::optional<Partition> planted;                    ///< the true groups, where they are known
  std::uint64_t seed = 1;
  int threads = 0;
};

/// How the choice of null changes the communities found in one network: Q against k under each
/// null, each partition's score under the others, their agreement, and the adjacency matrix sorted
/// by group. docs/analysis.md describes the fields. Throws InputError if no edges were observed.
nlohmann::ordered_json modularity_vignette(const Network& network, const VignetteOptions& options,
                                           const estimators::Registry& estimators,
                                           const Monitor& monitor = {});

}  // namespace mgmoments::analysis
