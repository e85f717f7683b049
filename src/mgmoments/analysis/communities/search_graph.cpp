#include "mgmoments/analysis/communities/search_graph.hpp"

#include <algorithm>
#include <numeric>

namespace mgmoments::analysis {

std::vector<NodeId> connected_nodes(const DegreeSequence& degrees) {
  std::vector<NodeId> nodes;
  for (NodeId node = 0; node < degrees.node_count(); ++node) {
    if (degrees.degrees()[node] > 0) nodes.push_back(node);
  }
  return nodes;
}

SearchGraph::SearchGraph(const Multigraph& graph, const DegreeSequence& degrees,
                         const NullFactors& null)
    : signs_(null.signs), edge_count_(static_cast<double>(degrees.edge_count())) {
  const std::vector<NodeId> nodes = connected_nodes(degrees);
  std::vector<NodeId> number(graph.node_count());
  factors_.reserve(nodes.size() * rank());
  for (NodeId index = 0; index < nodes.size(); ++index) {
    number[nodes[index]] = index;
    const double* row = null.by_class.data() + degrees.class_of(nodes[index]) * rank();
    factors_.insert(factors_.end(), row, row + rank());
  }
  first_arc_.resize(nodes.size() + 1);
  for (const Edge& edge : graph.edges()) {
    if (edge.source == edge.target) continue;  // no move changes what a loop adds to Q
    ++first_arc_[number[edge.source] + 1];
    ++first_arc_[number[edge.target] + 1];
  }
  std::partial_sum(first_arc_.begin(), first_arc_.end(), first_arc_.begin());
  arcs_.resize(first_arc_.back());
  std::vector<std::size_t> next = first_arc_;
  for (const Edge& edge : graph.edges()) {
    if (edge.source == edge.target) continue;
    const auto weight = static_cast<float>(edge.weight);
    arcs_[next[number[edge.source]]++] = {number[edge.target], weight};
    arcs_[next[number[edge.target]]++] = {number[edge.source], weight};
  }
}

SearchGraph::SearchGraph(const SearchGraph& finer, const Partition& groups)
    : first_arc_{0}, signs_(finer.signs_), edge_count_(finer.edge_count_) {
  const GroupMembers members(groups);
  factors_ = finer.factors_by_group(groups, members.size());
  first_arc_.reserve(members.size() + 1);
  arcs_.reserve(std::min(finer.arc_count(), members.size() * members.size()));
  GroupLinks links(groups, members.size());
  std::vector<Arc> row(members.size() + 1);
  for (GroupId group = 0; group < members.size(); ++group) {
    for (const NodeId node : members[group]) links.add(finer.arcs(node));
    Arc* end = row.data();
    for (const NodeId node : members[group]) {
      links.drain(finer.arcs(node), [&](GroupId other, double weight) {
        *end = {other, static_cast<float>(weight)};  // a branch here would be unpredictable
        end += static_cast<int>(weight > 0) & static_cast<int>(other != group);
      });
    }
    arcs_.insert(arcs_.end(), row.data(), end);
    first_arc_.push_back(arcs_.size());
  }
}

std::vector<double> SearchGraph::factors_by_group(const Partition& partition,
                                                  std::size_t groups) const {
  std::vector<double> sums(groups * rank());
  for (NodeId node = 0; node < size(); ++node) {
    for (std::size_t l = 0; l < rank(); ++l) sums[partition[node] * rank() + l] += factors(node)[l];
  }
  return sums;
}

double SearchGraph::quality(const Partition& partition) const {
  double excess = 0;
  for (NodeId node = 0; node < size(); ++node) {
    for (const Arc& arc : arcs(node)) {
      excess += arc.weight * static_cast<float>(partition[arc.node] == partition[node]);
    }
  }
  const std::vector<double> sums = factors_by_group(partition, group_count(partition));
  for (std::size_t first = 0; first < sums.size(); first += rank()) {
    excess -= expected(&sums[first], &sums[first]);
  }
  return excess / (2 * edge_count_);
}

}  // namespace mgmoments::analysis
