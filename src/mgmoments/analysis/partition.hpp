#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/core/degrees.hpp"

namespace mgmoments::analysis {

using GroupId = std::uint32_t;

/// Each node's group. Groups are numbered from 0, with none left out.
using Partition = std::vector<GroupId>;

std::size_t group_count(const Partition& partition);
std::vector<std::size_t> group_sizes(const Partition& partition);

/// Every node in a group of its own.
Partition singletons(std::size_t nodes);

/// Each node's group, where `outer` groups the groups of `inner`.
Partition composed(Partition inner, const Partition& outer);

/// The sets of nodes that share a group in both.
Partition intersection(const Partition& first, const Partition& second);

/// Numbers the groups from 0 in the order met, and counts them.
std::size_t close_gaps(Partition& partition);

/// The same groups, numbered from the largest down; of two alike, the one met first comes first.
/// The numbers given may have gaps.
Partition numbered_by_size(Partition partition);

/// Mutual information over the mean of the two entropies (Danon et al., J. Stat. Mech. P09008,
/// 2005): 1 for the same groups under any numbering, 0 for independent ones.
double normalized_mutual_information(const Partition& first, const Partition& second);

/// The nodes of each group, ascending.
class GroupMembers {
 public:
  explicit GroupMembers(const Partition& partition);

  std::size_t size() const { return first_.size() - 1; }
  std::span<const NodeId> operator[](GroupId group) const {
    return std::span(nodes_).subspan(first_[group], first_[group + 1] - first_[group]);
  }
  /// Every node, by group.
  const std::vector<NodeId>& nodes() const { return nodes_; }

 private:
  std::vector<std::size_t> first_;
  std::vector<NodeId> nodes_;
};

}  // namespace mgmoments::analysis
