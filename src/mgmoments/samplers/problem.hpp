#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/moments.hpp"
#include "mgmoments/samplers/partition.hpp"

namespace mgmoments::samplers {

/// What the fitted model expects of one node's row.
struct RowFit {
  double neighbours = 0;       ///< distinct ones: beta
  double weight_variance = 0;  ///< summed over the row
};

/// What a sampler samples: positive degrees in ascending order, with more than one graph.
/// The fit shapes moves, starts and coefficients, and so the variance, but never an expected value.
struct Problem {
  /// `mean_weights` is a model's guess at omega, with the same bits on every machine.
  Problem(GraphSpace sorted_degrees, ClassMatrix mean_weights);

  NodeId node_count() const { return classes.node_count(); }
  std::size_t class_count() const { return classes.size(); }

  /// Omega, where the row sums alone settle it.
  std::optional<double> fixed_mean(std::size_t a, std::size_t b) const;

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

/// Ascending degrees, with those within 3% of each other evened out, but for the largest few. That
/// leaves some hundreds of classes, and at least as many graphs.
GraphSpace bin_degrees(const GraphSpace& sorted_degrees);

}  // namespace mgmoments::samplers
