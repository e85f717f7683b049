// From the input's nodes and classes to those that a Problem has, and back.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "mgmoments/core/graph_space.hpp"

namespace mgmoments::samplers {

/// The nodes that have edges, in the order of their classes, and for each its place in the input. A
/// directed graph with loops becomes a bipartite one, which has the same law and fewer classes.
struct Ranking {
  GraphSpace sorted_degrees;
  std::vector<NodeId> input_node;
};
Ranking rank_by_degree(const GraphSpace& space);

/// Between the cells of an input and those of its Ranking. Both must outlive it.
class CellMap {
 public:
  CellMap(const GraphSpace& input, const GraphSpace& sorted_degrees);

  /// The cells of isolated nodes get `value`.
  ClassMatrix to_input(ClassMatrix matrix, double value) const;

  /// A source's and a target's class in the input, which lie in the ranking's cell (a, b).
  std::array<std::size_t, 2> input_classes(std::size_t a, std::size_t b) const;

 private:
  const GraphSpace& input_;
  /// By the input's class, and one more for its row of loops.
  std::vector<std::size_t> as_source_;
  std::vector<std::size_t> as_target_;
};

/// Ascending degrees, with those within 3% of each other evened out, but for the largest few. That
/// leaves some hundreds of classes, and at least as many graphs. Those with two sides become
/// bipartite, with the rows and the columns each sorted.
GraphSpace bin_degrees(const GraphSpace& sorted_degrees);

}  // namespace mgmoments::samplers
