#pragma once

#include <cstddef>

#include "mgmoments/analysis/communities/eigenpairs.hpp"
#include "mgmoments/analysis/communities/modularity.hpp"
#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/random.hpp"

namespace mgmoments::analysis {

/// Eigenpairs that the spectral method uses for each group. One a group gives a clearly lower Q.
inline constexpr std::size_t kEigenpairsPerGroup = 2;

/// Each node's vector, from up to `dimensions` leading positive eigenpairs of W - null.
Embedding node_vectors(const Multigraph& graph, const ModularityNull& null, std::size_t dimensions,
                       const Monitor& monitor);

/// One start of the multiway spectral method (Zhang and Newman, Phys. Rev. E 92, 052808, 2015): the
/// group of each of `nodes`. The last node of a group stays, so there are exactly `groups`.
Partition spectral_start(const Embedding& vectors, std::span<const NodeId> nodes,
                         std::size_t groups, RandomStream& random);

}  // namespace mgmoments::analysis
