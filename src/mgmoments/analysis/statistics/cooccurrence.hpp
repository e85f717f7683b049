#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/analysis/statistics/scratch.hpp"
#include "mgmoments/core/multigraph.hpp"

namespace mgmoments::analysis {

/// Statistics of which cells are filled, whatever their weights, in the bipartite graphs that have
/// some degrees. Each is NaN where it has no pair to average over. Threads may share one.
class Cooccurrence {
 public:
  explicit Cooccurrence(const DegreeSequence& degrees);

  /// The mean over pairs of rows of S^2, for the S columns that they share (Roberts and Stone,
  /// Oecologia 83, 1990).
  double s_squared(const Multigraph& graph) const;
  /// The mean of (r_i - S) (r_j - S), for their r_i and r_j cells (Stone and Roberts, Oecologia 85,
  /// 1990).
  double c_score(const Multigraph& graph) const;
  /// The mean over pairs of rows and pairs of columns of S over the smaller fill, in per cent. A
  /// pair of equal fills counts 0 (Almeida-Neto et al., Oikos 117, 2008).
  double nodf(const Multigraph& graph) const;

 private:
  enum class Method { kRowBits, kColumnBits, kLists };

  /// Each node's filled cells, which in a simple graph are its degree.
  std::span<const Degree> fills(const Multigraph& graph, Scratch<Degree>& scratch) const;
  std::uint64_t squared_overlaps(const Multigraph& graph, std::span<const Degree> fill) const;
  std::uint64_t four_cycles(const Multigraph& graph, std::span<const Degree> fill) const;

  std::size_t rows_;
  std::vector<Degree> degrees_;
  bool is_simple_;
  std::vector<NodeId> by_degree_;  ///< ascending
  Method method_ = Method::kLists;
};

}  // namespace mgmoments::analysis
