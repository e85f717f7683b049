#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/moments.hpp"
#include "mgmoments/samplers/partition.hpp"
#include "mgmoments/samplers/ranking.hpp"

namespace mgmoments::samplers {

/// What the fitted model expects of one node's row, or of its column.
struct RowFit {
  double neighbours = 0;       ///< distinct ones: beta
  double weight_variance = 0;  ///< summed over the row
};

/// What a sampler samples: the degrees of a Ranking, with more than one graph.
/// The fit shapes moves, starts and coefficients, and so the variance, but never an expected value.
struct Problem {
  /// `mean_weights` is a model's guess at omega, with the same bits on every machine.
  Problem(GraphSpace sorted_degrees, ClassMatrix mean_weights);
  /// For draws with two sides, from the problem of bin_degrees(). It leaves `fitted` empty.
  Problem(GraphSpace sorted_degrees, const Problem& binned);

  NodeId node_count() const { return classes.node_count(); }
  std::size_t class_count() const { return classes.size(); }

  /// Of a node as a source, and as a target.
  const RowFit& row_of(NodeId node) const { return rows[classes.part_of(node)]; }
  const RowFit& column_of(NodeId node) const {
    return rows[space.pairs().margins_of(0, classes.part_of(node))[1]];
  }

  /// Calls visit(margin, other margin, entries) for both margins of a cell, with the entries of it
  /// that a node has there. An undirected loop is its own mirror image, and so counts twice.
  template <typename Visit>
  void for_each_end(std::size_t a, std::size_t b, const Visit& visit) const {
    const ClassPairs pairs = space.pairs();
    const auto [source, target] = pairs.margins_of(a, b);
    visit(source, target, a == pairs.loop_row() ? 2 : pairs.partners(a, b));
    if (source != target) visit(target, source, pairs.partners(b, a));
  }

  /// Omega, where the row sums alone plainly settle it.
  std::optional<double> fixed_mean(std::size_t a, std::size_t b) const;

  GraphSpace space;
  Partition classes;
  Bands bands;
  ClassMatrix fitted;         ///< 0 where no pair exists
  std::vector<RowFit> rows;   ///< by margin
  double distinct_edges = 0;  ///< as fitted
  /// For draws, each node's place in the input, so that a sampler can keep its graph in that order.
  std::vector<NodeId> input_node;
};

}  // namespace mgmoments::samplers
