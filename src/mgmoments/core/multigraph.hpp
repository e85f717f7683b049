#pragma once

#include <compare>
#include <cstddef>
#include <vector>

#include "mgmoments/core/degrees.hpp"

namespace mgmoments {

/// `weight` parallel edges between two different nodes.
struct Edge {
  NodeId source = 0;
  NodeId target = 0;
  Degree weight = 0;

  auto operator<=>(const Edge&) const = default;
};

/// A loopless multigraph, as its distinct pairs: sorted, source < target and weight > 0.
class Multigraph {
 public:
  /// Takes edges in any order and orientation, sums repeats and drops those of weight 0.
  /// Throws std::invalid_argument on a loop, a negative weight or a node out of range.
  Multigraph(std::size_t node_count, std::vector<Edge> edges);

  std::size_t node_count() const { return node_count_; }
  const std::vector<Edge>& edges() const { return edges_; }
  std::vector<Degree> degrees() const;

  bool operator==(const Multigraph&) const = default;

 private:
  std::size_t node_count_;
  std::vector<Edge> edges_;
};

}  // namespace mgmoments
