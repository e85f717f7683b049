#include "mgmoments/core/multigraph.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <stdexcept>
#include <utility>

#include "mgmoments/core/large_vector.hpp"

namespace mgmoments {
namespace {

/// A radix sort in two passes, whose digits are whole node ids.
void sort_by_ends(std::size_t node_count, std::vector<Edge>& edges) {
  std::vector<std::size_t> next_of_source(node_count + 1);
  std::vector<std::size_t> next_of_target(node_count + 1);
  for (const Edge& edge : edges) {
    ++next_of_source[edge.source + 1];
    ++next_of_target[edge.target + 1];
  }
  for (std::vector<std::size_t>* next : {&next_of_source, &next_of_target}) {
    std::partial_sum(next->begin(), next->end(), next->begin());
  }
  LargeAllocator<Edge> allocator;  // a vector would first fill it with zeros
  Edge* const by_target = allocator.allocate(edges.size());
  for (const Edge& edge : edges) by_target[next_of_target[edge.target]++] = edge;
  for (const Edge& edge : std::span(by_target, edges.size())) {
    edges[next_of_source[edge.source]++] = edge;
  }
  allocator.deallocate(by_target, edges.size());
}

std::vector<Degree> count_ends(const Multigraph& graph, NodeId Edge::* end) {
  std::vector<Degree> ends(graph.node_count());
  for (const Edge& edge : graph.edges()) ends[edge.*end] += edge.weight;
  return ends;
}

}  // namespace

Multigraph::Multigraph(std::size_t node_count, std::vector<Edge> edges, const Model& model)
    : node_count_(node_count), edges_(std::move(edges)), is_directed_(model.is_directed()) {
  const bool has_loops = model.has_loops();
  const bool is_directed = is_directed_;
  for (Edge& edge : edges_) {
    // Not by swapping, whose branch would be a coin toss.
    const NodeId both = edge.source ^ edge.target;
    const NodeId low = edge.source < edge.target ? edge.source : edge.target;
    if ((both == 0 && !has_loops) || (both ^ low) >= node_count || edge.weight < 0) {
      throw std::invalid_argument("an edge needs a pair of the model and a weight of 0 or more");
    }
    if (is_directed) continue;
    edge.source = low;
    edge.target = both ^ low;
  }
  if (!std::ranges::is_sorted(edges_)) sort_by_ends(node_count, edges_);
  Edge* const first = edges_.data();
  Edge* next = first;
  for (const Edge edge : edges_) {
    if (edge.weight == 0) continue;
    if (next != first && ((next[-1].source ^ edge.source) | (next[-1].target ^ edge.target)) == 0) {
      next[-1].weight += edge.weight;
    } else {
      *next++ = edge;
    }
  }
  edges_.resize(static_cast<std::size_t>(next - first));
}

std::vector<Degree> Multigraph::degrees() const {
  std::vector<Degree> degrees(node_count_);
  for (const Edge& edge : edges_) {
    degrees[edge.source] += edge.weight;
    degrees[edge.target] += edge.weight;
  }
  return degrees;
}

std::vector<Degree> Multigraph::out_degrees() const {
  return count_ends(*this, &Edge::source);
}

std::vector<Degree> Multigraph::in_degrees() const {
  return count_ends(*this, &Edge::target);
}

}  // namespace mgmoments
