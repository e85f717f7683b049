#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace mgmoments::analysis {

using GroupId = std::uint32_t;

/// Each node's group. Groups are numbered from 0, with none left out.
using Partition = std::vector<GroupId>;

std::size_t group_count(const Partition& partition);
std::vector<std::size_t> group_sizes(const Partition& partition);

/// The same groups, numbered from the largest down; of two alike, the one met first comes first.
/// The numbers given may have gaps.
Partition numbered_by_size(Partition partition);

/// Mutual information over the mean of the two entropies (Danon et al., J. Stat. Mech. P09008,
/// 2005): 1 for the same groups under any numbering, 0 for independent ones.
double normalized_mutual_information(const Partition& first, const Partition& second);

}  // namespace mgmoments::analysis
