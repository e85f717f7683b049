#pragma once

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

  /// Adds all the corner's repeats for one chain.
  void add(const SparseGraph& graph, std::size_t chain, RandomStream& random, Tally& tally) const;

 private:
  template <typename Weight>
  void add_as(const SparseGraph& graph, std::size_t chain, RandomStream& random,
              Tally& tally) const;

  const ControlModel& model_;
  NodeId first_;  ///< of the nodes stirred, which are more than those measured
  Sweep sweep_;
};

}  // namespace mgmoments::samplers
