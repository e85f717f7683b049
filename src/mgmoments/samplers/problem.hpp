#pragma once

#include <cstddef>
#include <vector>

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/moments.hpp"
#include "mgmoments/samplers/partition.hpp"

namespace mgmoments::samplers {

/// What the fitted model expects of one node's row.
struct RowFit {
  double neighbours = 0;        ///< distinct ones: beta
  double weight_variance = 0;   ///< summed over the row
  double neighbour_spread = 0;  ///< the squared relative spread of `neighbours`
};

/// What a sampler samples: positive degrees in ascending order, with more than one graph.
/// The fit shapes moves, starts and coefficients, and so the variance, but never an expected value.
struct Problem {
  /// `mean_weights` is a model's guess at omega, with the same bits on every machine.
  Problem(GraphSpace sorted_degrees, ClassMatrix mean_weights);

  NodeId node_count() const { return classes.node_count(); }
  std::size_t class_count() const { return classes.size(); }

  /// How many nodes of class `b` one node of class `a` can be joined to.
  double partners(std::size_t a, std::size_t b) const {
    return static_cast<double>(space.classes()[b].size - (a == b ? 1 : 0));
  }

  /// Whether the row sums leave no freedom in any class pair's total weight.
  bool has_fixed_means() const;

  GraphSpace space;
  Partition classes;
  Partition bands;
  ClassMatrix fitted;         ///< 0 where no pair exists
  std::vector<RowFit> rows;   ///< by class
  double distinct_edges = 0;  ///< as fitted
};

/// The degrees as a Problem takes them, and for each of those nodes its place in `degrees`.
struct Ranking {
  GraphSpace sorted_degrees;
  std::vector<NodeId> input_node;
};
Ranking rank_by_degree(const GraphSpace& space);

}  // namespace mgmoments::samplers
