#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "mgmoments/samplers/lottery.hpp"
#include "mgmoments/samplers/problem.hpp"

namespace mgmoments::samplers {

/// Who trades with whom, by rank. Any odds that ignore the graph keep the law.
class TradeSchedule {
 public:
  explicit TradeSchedule(const std::vector<Degree>& degrees);

  /// Each row once, and hubs, which a trade changes little, more often.
  const std::vector<NodeId>& turns() const { return turns_; }

  /// Mostly by degree, which mixes the whole, and otherwise a near one, which can trade even where
  /// the rows are nested.
  NodeId partner(NodeId own, std::uint64_t bits) const {
    const NodeId far = by_degree_.draw_roughly(bits);
    const NodeId first = own - std::min<NodeId>(own, kNear);
    const std::uint64_t others = std::min(last_, own + kNear) - first;
    auto near = static_cast<NodeId>(first + ((bits >> 32) * others >> 32));
    near += near < own ? 0 : 1;
    const NodeId use_near = -(NodeId{(bits >> 24 & 0xFF) < kNearOdds} | NodeId{far == own});
    return far ^ ((far ^ near) & use_near);
  }

 private:
  static constexpr NodeId kNear = 4;
  static constexpr std::uint64_t kNearOdds = 48;  ///< in 256

  NodeId last_;
  std::vector<NodeId> turns_;
  Lottery by_degree_;
};

/// How large `curveball`'s matrix is, and how much it does in a step. The rows trade, and are the
/// smaller side of a bipartite graph.
struct TradeSizes {
  explicit TradeSizes(const Problem& problem);

  double entries() const { return static_cast<double>(rows * pitch); }

  std::size_t rows;
  std::size_t columns;
  std::size_t pitch;
  bool is_wide;
  int rounds;
  int loop_tries;      ///< in each turn
  double nanoseconds;  ///< for one chain to make a step, and list its edges
};

/// Where each node lies in the matrix: in the input's order if there is one, so that a draw needs
/// no sorting.
struct TradeLayout : TradeSizes {
  explicit TradeLayout(const Problem& source);

  /// By place.
  struct Side {
    std::vector<NodeId> nodes;
    std::vector<NodeId> input_nodes;
  };

  NodeId place_of_rank(NodeId rank) const { return places[first_row + rank]; }

  const Problem& problem;
  bool is_transposed;
  std::size_t first_row;
  std::vector<NodeId> places;
  std::vector<NodeId> triangles;
  Side row_side;
  Side column_side;
  TradeSchedule schedule;

 private:
  Side lay_out(bool columns_of_the_graph);
};

}  // namespace mgmoments::samplers
