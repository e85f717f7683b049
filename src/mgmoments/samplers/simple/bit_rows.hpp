#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/samplers/lottery.hpp"

/// The hot loops of `curveball`, chosen for the processor at run time. Every instruction set gives
/// the same bits.
namespace mgmoments::samplers::bit_rows {

/// A binary matrix, whose rows are whole words. An undirected graph's is symmetric.
struct Matrix {
  std::uint64_t* bits = nullptr;
  std::size_t words = 0;  ///< in a row
  Model model;

  std::uint64_t* row(NodeId i) const { return bits + i * words; }
  bool has(NodeId i, NodeId j) const { return (row(i)[j / 64] >> j % 64 & 1) != 0; }
  void flip(NodeId i, NodeId j) const { row(i)[j / 64] ^= std::uint64_t{1} << j % 64; }
  void flip_edge(NodeId i, NodeId j) const {
    flip(i, j);
    if (model.is_undirected() && i != j) flip(j, i);
  }
};

/// Who trades with whom: any odds that ignore the graph keep the law.
class Schedule {
 public:
  /// `places` has each row's place in the matrix, by rank.
  Schedule(std::vector<NodeId> places, const std::vector<double>& degrees);

  /// By rank: each row once, and hubs, which a trade changes little, more often.
  std::span<const NodeId> turns() const { return turns_; }
  NodeId place(NodeId rank) const { return places_[rank]; }

  /// Mostly by degree, which mixes the whole, and otherwise a near one, which can trade even where
  /// the rows are nested.
  NodeId partner(NodeId own, std::uint64_t bits) const {
    const auto last = static_cast<NodeId>(places_.size() - 1);
    const NodeId far = by_degree_.draw_roughly(bits);
    const NodeId first = own - std::min<NodeId>(own, kNear);
    const std::uint64_t others = std::min(last, own + kNear) - first;
    auto near = static_cast<NodeId>(first + ((bits >> 32) * others >> 32));
    near += near < own ? 0 : 1;
    const NodeId use_near = -(NodeId{(bits >> 24 & 0xFF) < kNearOdds} | NodeId{far == own});
    return far ^ ((far ^ near) & use_near);
  }

 private:
  static constexpr NodeId kNear = 4;
  static constexpr std::uint64_t kNearOdds = 48;  ///< in 256

  std::vector<NodeId> places_;
  std::vector<NodeId> turns_;
  Lottery by_degree_;
};

void trade_all(const Matrix& matrix, const Schedule& schedule, RandomStream& random);

/// Writes the edges row by row, with these names for the rows and the columns.
void list_edges(const Matrix& matrix, std::span<const NodeId> rows, const NodeId* columns,
                Edge* edges);

}  // namespace mgmoments::samplers::bit_rows
