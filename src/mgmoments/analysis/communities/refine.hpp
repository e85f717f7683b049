#pragma once

#include <cstddef>

#include "mgmoments/analysis/communities/search_graph.hpp"
#include "mgmoments/analysis/monitored.hpp"
#include "mgmoments/core/random.hpp"

namespace mgmoments::analysis {

enum class GroupCount { kFree, kFixed };

/// Raises Q by moving nodes, then ever larger parts of groups, as in the Leiden algorithm (Traag,
/// Waltman and van Eck, Sci. Rep. 9, 5233, 2019), until a pass adds `least_gain` or less.
Partition refine(
    const SearchGraph& graph, Partition partition, GroupCount count, double least_gain,
    RandomStream& random, const Pulse& pulse = [] {});

/// Groups of equal size, to within one node.
Partition random_groups(std::size_t nodes, std::size_t groups, RandomStream& random);

/// A partition with exactly `groups` groups: surplus groups join those that suit them best, and
/// missing ones start from the nodes that gain least where they are.
Partition with_group_count(const SearchGraph& graph, Partition partition, std::size_t groups);

}  // namespace mgmoments::analysis
