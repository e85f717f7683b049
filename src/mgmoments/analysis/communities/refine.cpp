#include "mgmoments/analysis/communities/refine.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "mgmoments/analysis/communities/grouping.hpp"

namespace mgmoments::analysis {
namespace {

/// Nodes come in random order, so one in this many is a fair clock.
constexpr NodeId kNodesPerPulse = 4096;

std::vector<NodeId> shuffled_nodes(std::size_t nodes, RandomStream& random) {
  std::vector<NodeId> order(nodes);
  for (NodeId node = 0; node < nodes; ++node) {
    order[node] = node;
    std::swap(order[node], order[random.below(node + 1)]);
  }
  return order;
}

/// A group that a node could be in, and what W - null sums to between them.
struct Placement {
  GroupId group = 0;
  double gain = 0;

  /// The null is never negative, so a weight that cannot win alone needs no more work.
  void consider(const Grouping& grouping, NodeId node, GroupId other, double weight) {
    if (weight <= gain) return;
    const double other_gain = weight - grouping.expected(node, other);
    if (other_gain > gain) *this = {other, other_gain};
  }
};

/// Moves single nodes to their best groups, and looks again at the neighbours that they leave.
/// Returns the gain, in edges.
double move_nodes(const SearchGraph& graph, Partition& partition, GroupCount count,
                  std::vector<NodeId> queue, const Pulse& pulse) {
  const auto groups = static_cast<GroupId>(group_count(partition));
  std::vector<GroupId> unused(graph.size() - groups);
  std::iota(unused.begin(), unused.end(), groups);
  Grouping grouping(graph, std::move(partition));
  GroupLinks links(grouping.partition(), graph.size());
  std::vector<std::uint8_t> waiting(graph.size(), 1);
  std::vector<NodeId> next_queue;
  double total_gain = 0;
  for (; !queue.empty(); queue.swap(next_queue), next_queue.clear()) {
    for (const NodeId node : queue) {
      if (node % kNodesPerPulse == kNodesPerPulse - 1) pulse();
      waiting[node] = 0;
      const GroupId own = grouping.group_of(node);
      const bool alone = grouping.size(own) == 1;
      if (alone && count == GroupCount::kFixed) continue;
      links.add(graph.arcs(node));
      const double staying = links[own] - grouping.expected(node, own);
      Placement best{own, staying + grouping.least_gain(node, links[own] + std::abs(staying))};
      links.drain(graph.arcs(node), [&](GroupId other, double weight) {
        if (weight > std::max(best.gain, 0.0)) best.consider(grouping, node, other, weight);
      });
      if (best.gain < 0 && count == GroupCount::kFixed) {
        for (GroupId other = 0; other < groups; ++other) best.consider(grouping, node, other, 0);
      } else if (best.gain < 0 && !alone) {
        best = {unused.back(), 0};
        unused.pop_back();
      }
      if (best.group == own) continue;

      total_gain += best.gain - staying;
      grouping.move(node, best.group);
      if (alone) unused.push_back(own);
      for (const Arc& arc : graph.arcs(node)) {
        if (waiting[arc.node] == 0 && grouping.group_of(arc.node) != best.group) {
          waiting[arc.node] = 1;
          next_queue.push_back(arc.node);
        }
      }
    }
  }
  partition = grouping.partition();
  return total_gain;
}

/// Cuts each group into connected parts: a node still alone joins the best part of its own group.
Partition parts_of_groups(const SearchGraph& graph, const Partition& partition,
                          const std::vector<NodeId>& order, const Pulse& pulse) {
  Grouping parts(graph, singletons(graph.size()));
  GroupLinks links(parts.partition(), graph.size());
  for (const NodeId node : order) {
    if (node % kNodesPerPulse == kNodesPerPulse - 1) pulse();
    if (parts.size(node) > 1) continue;
    links.add(graph.arcs(node));
    Placement best{node, 0};
    links.drain(graph.arcs(node), [&](GroupId part, double weight) {
      // A part bears the number of its first node.
      best.consider(parts, node, part, partition[part] == partition[node] ? weight : 0);
    });
    if (best.group != node) parts.move(node, best.group);
  }
  return parts.partition();
}

/// Moves nodes, then repeats on the graph whose nodes are parts of groups. Returns the gain.
double refine_once(const SearchGraph& graph, Partition& partition, GroupCount count,
                   RandomStream& random, const Pulse& pulse) {
  std::optional<SearchGraph> coarse;
  Partition coarse_node = singletons(graph.size());
  double gain = 0;
  while (true) {
    const SearchGraph& level = coarse ? *coarse : graph;
    const std::vector<NodeId> order = shuffled_nodes(level.size(), random);
    gain += move_nodes(level, partition, count, order, pulse);
    if (close_gaps(partition) == level.size()) break;
    Partition parts = parts_of_groups(level, partition, order, pulse);
    Partition group_of_part(close_gaps(parts));
    if (group_of_part.size() == level.size()) break;
    for (NodeId node = 0; node < level.size(); ++node) group_of_part[parts[node]] = partition[node];
    coarse_node = composed(std::move(coarse_node), parts);
    partition = std::move(group_of_part);
    coarse = SearchGraph(level, parts);
  }
  partition = composed(std::move(coarse_node), partition);
  return gain;
}

Partition with_fewer_groups(const SearchGraph& graph, Partition partition, std::size_t groups) {
  partition = numbered_by_size(std::move(partition));
  const SearchGraph coarse(graph, partition);
  Grouping merged(coarse, singletons(coarse.size()));
  GroupLinks links(merged.partition(), coarse.size());
  for (auto surplus = static_cast<NodeId>(groups); surplus < coarse.size(); ++surplus) {
    links.add(coarse.arcs(surplus));
    Placement best{0, -std::numeric_limits<double>::infinity()};
    for (GroupId kept = 0; kept < groups; ++kept) best.consider(merged, surplus, kept, links[kept]);
    links.clear(coarse.arcs(surplus));
    merged.move(surplus, best.group);
  }
  return composed(std::move(partition), merged.partition());
}

Partition with_more_groups(const SearchGraph& graph, Partition partition, std::size_t groups) {
  auto next_group = static_cast<GroupId>(group_count(partition));
  Grouping grouping(graph, std::move(partition));
  GroupLinks links(grouping.partition(), graph.size());
  std::vector<std::pair<double, NodeId>> by_gain;
  for (NodeId node = 0; node < graph.size(); ++node) {
    const GroupId own = grouping.group_of(node);
    links.add(graph.arcs(node));
    by_gain.emplace_back(links[own] - grouping.expected(node, own), node);
    links.clear(graph.arcs(node));
  }
  std::ranges::sort(by_gain);
  for (const auto& [gain, node] : by_gain) {
    if (next_group == groups) break;
    if (grouping.size(grouping.group_of(node)) > 1) grouping.move(node, next_group++);
  }
  return grouping.partition();
}

}  // namespace

Partition refine(const SearchGraph& graph, Partition partition, GroupCount count, double least_gain,
                 RandomStream& random, const Pulse& pulse) {
  while (refine_once(graph, partition, count, random, pulse) > least_gain * graph.edge_count()) {
  }
  return partition;
}

Partition random_groups(std::size_t nodes, std::size_t groups, RandomStream& random) {
  Partition partition = shuffled_nodes(nodes, random);
  for (GroupId& group : partition) group %= static_cast<GroupId>(groups);
  return partition;
}

Partition with_group_count(const SearchGraph& graph, Partition partition, std::size_t groups) {
  return group_count(partition) > groups ? with_fewer_groups(graph, std::move(partition), groups)
                                         : with_more_groups(graph, std::move(partition), groups);
}

}  // namespace mgmoments::analysis
