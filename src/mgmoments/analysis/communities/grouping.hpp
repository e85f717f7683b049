#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "mgmoments/analysis/communities/search_graph.hpp"

namespace mgmoments::analysis {

/// A partition of a SearchGraph that nodes move in, with room for as many groups as nodes.
class Grouping {
 public:
  Grouping(const SearchGraph& graph, Partition partition)
      : graph_(graph),
        partition_(std::move(partition)),
        sizes_(group_sizes(partition_)),
        factors_(graph.factors_by_group(partition_, graph.size())) {
    sizes_.resize(graph.size());
  }

  const Partition& partition() const { return partition_; }
  GroupId group_of(NodeId node) const { return partition_[node]; }
  std::size_t size(GroupId group) const { return sizes_[group]; }

  /// The weight that the null puts between a node and the other nodes of a group.
  double expected(NodeId node, GroupId group) const {
    const double all =
        graph_.expected(graph_.factors(node), factors_.data() + group * graph_.rank());
    return group == partition_[node] ? all - expected_with_itself(node) : all;
  }

  /// A gain below this may be rounding, and moving for it could go on for ever.
  double least_gain(NodeId node, double weight) const {
    return 1e-10 * (1 + weight + std::abs(expected_with_itself(node)));
  }

  void move(NodeId node, GroupId group) {
    const GroupId from = std::exchange(partition_[node], group);
    --sizes_[from];
    ++sizes_[group];
    for (std::size_t l = 0; l < graph_.rank(); ++l) {
      factors_[from * graph_.rank() + l] -= graph_.factors(node)[l];
      factors_[group * graph_.rank() + l] += graph_.factors(node)[l];
    }
  }

 private:
  double expected_with_itself(NodeId node) const {
    return graph_.expected(graph_.factors(node), graph_.factors(node));
  }

  const SearchGraph& graph_;
  Partition partition_;
  std::vector<std::size_t> sizes_;
  std::vector<double> factors_;
};

}  // namespace mgmoments::analysis
