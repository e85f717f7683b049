#include "mgmoments/analysis/partition.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace mgmoments::analysis {
namespace {

double entropy_term(std::size_t size, std::size_t total) {
  const double share = static_cast<double>(size) / static_cast<double>(total);
  return size == 0 ? 0 : -share * std::log(share);
}

double partition_entropy(const Partition& partition) {
  double entropy = 0;
  for (const std::size_t size : group_sizes(partition)) {
    entropy += entropy_term(size, partition.size());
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
  for (GroupId& group : partition) group = number[group];
  return partition;
}

double normalized_mutual_information(const Partition& first, const Partition& second) {
  if (first.size() != second.size()) {
    throw std::invalid_argument("the partitions cover different numbers of nodes");
  }
  std::map<std::pair<GroupId, GroupId>, std::size_t> overlaps;
  for (std::size_t node = 0; node < first.size(); ++node) ++overlaps[{first[node], second[node]}];
  if (overlaps.size() == group_count(first) && overlaps.size() == group_count(second)) return 1;
  double joint = 0;
  for (const auto& [groups, size] : overlaps) joint += entropy_term(size, first.size());
  const double separate = partition_entropy(first) + partition_entropy(second);
  return separate > 0 ? std::clamp(2 * (separate - joint) / separate, 0.0, 1.0) : 1;
}

}  // namespace mgmoments::analysis
