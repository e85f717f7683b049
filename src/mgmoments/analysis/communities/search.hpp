#pragma once

#include <cstdint>
#include <optional>

#include "mgmoments/analysis/communities/modularity.hpp"
#include "mgmoments/analysis/communities/null_factors.hpp"
#include "mgmoments/core/monitor.hpp"

namespace mgmoments::analysis {

struct SearchOptions {
  std::optional<std::uint64_t> groups;  ///< exactly this many; by default the search chooses
  bool refine = true;                   ///< false: the spectral method alone
  std::optional<std::uint64_t> starts;  ///< of the spectral method where it runs, else of the moves
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0: every core; never changes the result
};

struct ScoredPartition {
  Partition groups;  ///< numbered from the largest down
  double modularity = 0;
};

struct Communities {
  ScoredPartition best;
  std::optional<ScoredPartition> spectral;  ///< what the spectral method found, where it ran
  std::uint64_t starts = 0;
};

/// The best partition found. With a given number of groups, the spectral method's best start is
/// refined along with others. With a free number, refining from single nodes does as well in a
/// fraction of the time, so the spectral method runs only if asked for alone. A node of degree 0
/// is a group of its own, or if the number of groups is given, joins the largest.
/// Throws InputError if there are fewer nodes with edges than groups.
Communities find_communities(const Multigraph& graph, const ModularityNull& null,
                             const SearchOptions& options, const Monitor& monitor = {});

/// Q after one start of node moves, on the calling thread: a fixed function of the graph, and cheap
/// enough to repeat on every draw. `factors` is factor_null(null).
double optimised_modularity(const Multigraph& graph, const ModularityNull& null,
                            const NullFactors& factors, std::uint64_t seed);

}  // namespace mgmoments::analysis
