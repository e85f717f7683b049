#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "mgmoments/analysis/communities/null_factors.hpp"
#include "mgmoments/analysis/partition.hpp"
#include "mgmoments/core/multigraph.hpp"

namespace mgmoments::analysis {

/// The nodes of positive degree, ascending. No other node can change Q, so searches leave them out.
std::vector<NodeId> connected_nodes(const DegreeSequence& degrees);

/// One end of an edge. Weights past 2^24 are rounded, alike at both ends.
struct Arc {
  NodeId node = 0;
  float weight = 0;
};

/// Sums the weight of arcs by the group that they lead to, in time that follows the arcs alone.
/// A second pass over the arcs is quicker than keeping a list of the groups reached.
class GroupLinks {
 public:
  GroupLinks(const Partition& partition, std::size_t groups)
      : partition_(partition), weights_(groups) {}

  void add(std::span<const Arc> arcs) {
    for (const Arc& arc : arcs) weights_[partition_[arc.node]] += arc.weight;
  }
  double operator[](GroupId group) const { return weights_[group]; }

  /// Clears the sums of the groups that `arcs` lead to. visit(group, sum) is called for each arc,
  /// with a sum of 0 for a group that is already cleared.
  void drain(std::span<const Arc> arcs, auto visit) {
    for (const Arc& arc : arcs) {
      const GroupId group = partition_[arc.node];
      visit(group, std::exchange(weights_[group], 0));
    }
  }
  void clear(std::span<const Arc> arcs) {
    drain(arcs, [](GroupId, double) {});
  }

 private:
  const Partition& partition_;
  std::vector<double> weights_;
};

/// W - null as the search reads it: neighbour lists, and the null's factors for each node.
class SearchGraph {
 public:
  /// Its nodes are connected_nodes(degrees), renumbered from 0.
  SearchGraph(const Multigraph& graph, const DegreeSequence& degrees, const NullFactors& null);
  /// One node for each group of `finer`. The weight within a group is left out: no move changes it.
  SearchGraph(const SearchGraph& finer, const Partition& groups);

  std::size_t size() const { return first_arc_.size() - 1; }
  std::size_t arc_count() const { return arcs_.size(); }
  std::span<const Arc> arcs(NodeId node) const {
    return {arcs_.data() + first_arc_[node], arcs_.data() + first_arc_[node + 1]};
  }
  /// Of the multigraph that the first SearchGraph was made from.
  double edge_count() const { return edge_count_; }

  std::size_t rank() const { return signs_.size(); }
  const double* factors(NodeId node) const { return factors_.data() + node * rank(); }
  /// The factors summed over each of `groups` groups.
  std::vector<double> factors_by_group(const Partition& partition, std::size_t groups) const;

  /// The weight that the null puts between two sets of nodes, from their factors.
  double expected(const double* first, const double* second) const {
    if (rank() == 1) return signs_[0] * first[0] * second[0];
    double sum = 0;
    for (std::size_t l = 0; l < rank(); ++l) sum += signs_[l] * first[l] * second[l];
    return sum;
  }

  /// Q, but for a constant of this graph and the error of the factors.
  double quality(const Partition& partition) const;

 private:
  std::vector<std::size_t> first_arc_;
  std::vector<Arc> arcs_;
  std::vector<double> signs_;
  std::vector<double> factors_;
  double edge_count_;
};

}  // namespace mgmoments::analysis
