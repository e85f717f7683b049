#pragma once

#include <compare>
#include <cstddef>
#include <utility>
#include <vector>

#include "mgmoments/core/degrees.hpp"

namespace mgmoments {

/// `weight` parallel edges between two nodes, or that many loops at one.
struct Edge {
  NodeId source = 0;
  NodeId target = 0;
  Degree weight = 0;

  auto operator<=>(const Edge&) const = default;
};

/// A graph of any model, as its distinct pairs: sorted, with weight > 0, and source <= target
/// unless it is directed. So a bipartite graph's sources are its rows.
class Multigraph {
 public:
  /// Takes edges in any order, sums repeats and drops those of weight 0. Throws
  /// std::invalid_argument on a negative weight, a node out of range or a loop that the model
  /// lacks.
  Multigraph(std::size_t node_count, std::vector<Edge> edges, const Model& model = kMultigraphs);

  /// Takes edges that already are as edges() gives them, and checks nothing.
  static Multigraph of_sorted(std::size_t node_count, std::vector<Edge> edges, const Model& model) {
    return {model.is_directed(), node_count, std::move(edges)};
  }

  std::size_t node_count() const { return node_count_; }
  const std::vector<Edge>& edges() const { return edges_; }
  std::vector<Edge> take_edges() && { return std::move(edges_); }
  bool is_directed() const { return is_directed_; }

  /// Each node's ends of edges: all, those that are sources, and those that are targets.
  std::vector<Degree> degrees() const;
  std::vector<Degree> out_degrees() const;
  std::vector<Degree> in_degrees() const;

  bool operator==(const Multigraph&) const = default;

 private:
  Multigraph(bool is_directed, std::size_t node_count, std::vector<Edge> edges)
      : node_count_(node_count), edges_(std::move(edges)), is_directed_(is_directed) {}

  std::size_t node_count_;
  std::vector<Edge> edges_;
  bool is_directed_;
};

}  // namespace mgmoments
