#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/core/random.hpp"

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

/// A rank other than `own`, below `ranks`, at a distance of any scale. Near rows can trade most of
/// their columns even where they are nested, and far ones mix the whole.
inline NodeId other_rank(NodeId own, NodeId ranks, std::uint64_t bits) {
  const auto scales = static_cast<std::uint64_t>(std::bit_width(ranks));
  const std::uint64_t reach = std::uint64_t{2} << ((bits & 0xFFFF) * (scales + scales / 2) >> 16);
  const std::uint64_t first = own - std::min<std::uint64_t>(own, reach);
  const std::uint64_t others = std::min<std::uint64_t>(ranks - 1, own + reach) - first;
  const auto other = static_cast<NodeId>(first + ((bits >> 32) * others >> 32));
  return other < own ? other : other + 1;
}

/// Each of the rows, which are listed by rank, trades once with another.
void trade_all(const Matrix& matrix, std::span<const NodeId> rows, RandomStream& random);

/// Writes the edges row by row, with these names for the rows and the columns.
void list_edges(const Matrix& matrix, std::span<const NodeId> rows, const NodeId* columns,
                Edge* edges);

}  // namespace mgmoments::samplers::bit_rows
