#include "mgmoments/analysis/partition.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace mgmoments::analysis {
namespace {

constexpr GroupId kNoGroup = std::numeric_limits<GroupId>::max();

double partition_entropy(const Partition& partition) {
  double entropy = 0;
  for (const std::size_t size : group_sizes(partition)) {
    const double share = static_cast<double>(size) / static_cast<double>(partition.size());
    if (size > 0) entropy -= share * std::log(share);
  }
  return entropy;
}

}  // namespace

std::size_t group_count(const Partition& partition) {
  return partition.empty() ? 0 : std::size_t{std::ranges::max(partition)} + 1;
}

std::vector<std::size_t> group_sizes(const Partition& partition) {
  std::vector<std::size_t> sizes(group_count(partition));
  for (const GroupId group : partition) ++sizes[group];
  return sizes;
}

Partition singletons(std::size_t nodes) {
  Partition partition(nodes);
  std::iota(partition.begin(), partition.end(), 0);
  return partition;
}

Partition composed(Partition inner, const Partition& outer) {
  for (GroupId& group : inner) group = outer[group];
  return inner;
}

Partition intersection(const Partition& first, const Partition& second) {
  if (first.size() != second.size()) {
    throw std::invalid_argument("the partitions cover different numbers of nodes");
  }
  const GroupMembers members(first);
  std::vector<GroupId> first_member(group_count(second), kNoGroup);
  Partition both(first.size());
  for (GroupId group = 0; group < members.size(); ++group) {
    for (const NodeId node : members[group]) {
      GroupId& name = first_member[second[node]];
      if (name == kNoGroup || first[name] != group) name = node;
      both[node] = name;
    }
  }
  close_gaps(both);
  return both;
}

std::size_t close_gaps(Partition& partition) {
  std::vector<GroupId> number(group_count(partition), kNoGroup);
  GroupId count = 0;
  for (GroupId& group : partition) {
    if (number[group] == kNoGroup) number[group] = count++;
    group = number[group];
  }
  return count;
}

Partition numbered_by_size(Partition partition) {
  const std::vector<std::size_t> sizes = group_sizes(partition);
  std::vector<std::size_t> first_node(sizes.size());
  for (std::size_t node = partition.size(); node-- > 0;) first_node[partition[node]] = node;
  std::vector<GroupId> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](GroupId a, GroupId b) {
    return std::tie(sizes[b], first_node[a]) < std::tie(sizes[a], first_node[b]);
  });
  std::vector<GroupId> number(sizes.size());
  for (GroupId rank = 0; rank < order.size(); ++rank) number[order[rank]] = rank;
  return composed(std::move(partition), number);
}

double normalized_mutual_information(const Partition& first, const Partition& second) {
  const Partition both = intersection(first, second);
  if (group_count(both) == group_count(first) && group_count(both) == group_count(second)) return 1;
  const double separate = partition_entropy(first) + partition_entropy(second);
  return std::clamp(2 * (separate - partition_entropy(both)) / separate, 0.0, 1.0);
}

GroupMembers::GroupMembers(const Partition& partition)
    : first_(group_sizes(partition)), nodes_(partition.size()) {
  first_.push_back(0);
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  for (auto node = static_cast<NodeId>(partition.size()); node-- > 0;) {
    nodes_[--first_[partition[node]]] = node;
  }
}

}  // namespace mgmoments::analysis
