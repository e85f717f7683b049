#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <vector>

#include "mgmoments/analysis/statistics.hpp"

namespace mgmoments::analysis {
namespace {

/// Rows of bits beat lists once about one pair in this many is adjacent.
constexpr std::size_t kPairsPerEdgeForBits = 24;

std::vector<std::uint64_t> neighbour_counts(const Multigraph& graph) {
  std::vector<std::uint64_t> counts(graph.node_count());
  for (const Edge& edge : graph.edges()) {
    ++counts[edge.source];
    ++counts[edge.target];
  }
  return counts;
}

/// Row i has a bit for each neighbour below i, so a triangle is met once, at its two upper nodes.
std::uint64_t triangles_by_bits(const Multigraph& graph) {
  const std::size_t words = (graph.node_count() + 63) / 64;
  std::vector<std::uint64_t> rows(graph.node_count() * words);
  for (const Edge& edge : graph.edges()) {
    rows[edge.target * words + edge.source / 64] |= std::uint64_t{1} << edge.source % 64;
  }
  std::uint64_t triangles = 0;
  for (const Edge& edge : graph.edges()) {
    for (std::size_t word = 0; word * 64 < edge.source; ++word) {
      triangles +=
          std::popcount(rows[edge.source * words + word] & rows[edge.target * words + word]);
    }
  }
  return triangles;
}

/// Each edge is listed at its end with fewer neighbours, which keeps every list short.
std::uint64_t triangles_by_lists(const Multigraph& graph) {
  const std::vector<std::uint64_t> neighbours = neighbour_counts(graph);
  const auto lighter_end = [&](const Edge& edge) {
    return neighbours[edge.source] <= neighbours[edge.target] ? edge.source : edge.target;
  };
  std::vector<std::size_t> first(graph.node_count() + 1);
  for (const Edge& edge : graph.edges()) ++first[lighter_end(edge)];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<NodeId> heavier(graph.edges().size());
  for (const Edge& edge : graph.edges()) {
    const NodeId lighter = lighter_end(edge);
    heavier[--first[lighter]] = edge.source + edge.target - lighter;
  }
  const auto list = [&](std::size_t node) {
    return std::span(heavier).subspan(first[node], first[node + 1] - first[node]);
  };

  std::vector<std::uint8_t> marked(graph.node_count());
  std::uint64_t triangles = 0;
  for (std::size_t node = 0; node < graph.node_count(); ++node) {
    if (list(node).size() < 2) continue;
    for (const NodeId second : list(node)) marked[second] = 1;
    for (const NodeId second : list(node)) {
      for (const NodeId third : list(second)) triangles += marked[third];
    }
    for (const NodeId second : list(node)) marked[second] = 0;
  }
  return triangles;
}

}  // namespace

std::uint64_t triangle_count(const Multigraph& graph) {
  return triangle_size(graph.node_count()) <= kPairsPerEdgeForBits * graph.edges().size()
             ? triangles_by_bits(graph)
             : triangles_by_lists(graph);
}

double global_clustering(const Multigraph& graph) {
  std::uint64_t paths = 0;
  for (const std::uint64_t count : neighbour_counts(graph)) paths += count * (count - 1) / 2;
  return paths == 0 ? 0
                    : 3 * static_cast<double>(triangle_count(graph)) / static_cast<double>(paths);
}

}  // namespace mgmoments::analysis
