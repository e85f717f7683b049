#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "mgmoments/samplers/sweep.hpp"

namespace mgmoments::samplers {

/// A Sweep of a matrix that is stored row by row: each entry in turn on a line with a hub's row and
/// a hub's column, and then the same among ever fewer hubs.
class TableSweep {
 public:
  static constexpr std::size_t kBatch = 128;
  using Turner = std::function<void(std::span<const Line>)>;

  explicit TableSweep(const Problem& problem);

  /// Hands one sweep's lines to `turn`, at most kBatch at a time.
  void run(RandomStream& random, const Turner& turn) const;

  /// Roughly, the chance that the two hubs are joined, without which no entry can be lowered.
  double partner_presence() const { return partner_presence_; }

 private:
  struct Side {
    std::vector<NodeId> places;  ///< ascending
    Lottery hubs;                ///< of the places
  };
  struct Rung {
    Side rows;
    Side columns;
    std::size_t passes;
  };

  std::size_t width_;
  bool has_gaps_;  ///< on the diagonal
  std::vector<Rung> rungs_;
  double partner_presence_ = 1;
};

}  // namespace mgmoments::samplers
