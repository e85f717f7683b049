#include "mgmoments/core/multigraph.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace mgmoments {
namespace {

/// One stable pass of a radix sort whose digit is a whole node id.
void sort_edges_by(NodeId Edge::* end, std::size_t node_count, const std::vector<Edge>& edges,
                   std::vector<Edge>& sorted) {
  std::vector<std::size_t> next(node_count + 1);
  for (const Edge& edge : edges) ++next[edge.*end + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  sorted.resize(edges.size());
  for (const Edge& edge : edges) sorted[next[edge.*end]++] = edge;
}

}  // namespace

Multigraph::Multigraph(std::size_t node_count, std::vector<Edge> edges)
    : node_count_(node_count), edges_(std::move(edges)) {
  for (Edge& edge : edges_) {
    if (edge.source > edge.target) std::swap(edge.source, edge.target);
    if (edge.source == edge.target || edge.target >= node_count || edge.weight < 0) {
      throw std::invalid_argument("an edge needs two different nodes and a weight of 0 or more");
    }
  }
  if (!std::ranges::is_sorted(edges_)) {
    std::vector<Edge> by_target;
    sort_edges_by(&Edge::target, node_count, edges_, by_target);
    sort_edges_by(&Edge::source, node_count, by_target, edges_);
  }
  std::size_t kept = 0;
  for (const Edge& edge : edges_) {
    if (edge.weight == 0) continue;
    if (kept > 0 && edges_[kept - 1].source == edge.source &&
        edges_[kept - 1].target == edge.target) {
      edges_[kept - 1].weight += edge.weight;
    } else {
      edges_[kept++] = edge;
    }
  }
  edges_.resize(kept);
}

std::vector<Degree> Multigraph::degrees() const {
  std::vector<Degree> degrees(node_count_);
  for (const Edge& edge : edges_) {
    degrees[edge.source] += edge.weight;
    degrees[edge.target] += edge.weight;
  }
  return degrees;
}

}  // namespace mgmoments
