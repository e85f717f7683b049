#pragma once

#include <array>
#include <cstddef>

#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/sparse/sparse_graph.hpp"
#include "mgmoments/samplers/sweep.hpp"
#include "mgmoments/samplers/tally.hpp"

namespace mgmoments::samplers {

/// Measures a HeavyCorner, which lies in the core, on copies of it that are stirred in vector
/// lanes.
class CornerCopies {
 public:
  /// `model` must outlive this. The core begins at node `origin`.
  CornerCopies(const ControlModel& model, NodeId origin);

  /// For each cell of the corner, in a triangle of its own.
  using Terms = PairTable<std::array<double, kSumCount>>;

  /// Of all the corner's repeats for one chain.
  Terms measure(const SparseGraph& graph, RandomStream& random) const;
  void add(const Terms& terms, std::size_t chain, Tally& tally) const;

 private:
  template <typename Weight>
  Terms measure_as(const SparseGraph& graph, RandomStream& random) const;

  const ControlModel& model_;
  NodeId first_;  ///< of the nodes stirred, which are more than those measured
  Sweep sweep_;
};

}  // namespace mgmoments::samplers
