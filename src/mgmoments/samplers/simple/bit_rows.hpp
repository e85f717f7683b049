#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "mgmoments/core/multigraph.hpp"

/// The hot loops of `curveball`, chosen for the processor at run time. Every instruction set gives
/// the same bits.
namespace mgmoments::samplers::bit_rows {

/// One entry in all the chains of a block, with a bit for each.
using Entry = std::uint16_t;
inline constexpr std::size_t kChains = 16;

/// The columns that a wide trade takes at once, and how many of those make a row whole.
inline constexpr std::size_t kWindow = 16;
inline constexpr std::size_t kWindowsInARun = 4;

/// An undirected graph's is symmetric.
struct Matrix {
  Entry* entries = nullptr;
  std::size_t pitch = 0;  ///< whole runs of windows
  std::size_t columns = 0;

  Entry* row(NodeId i) const { return entries + i * pitch; }
};

/// What the trades of one round share.
struct Round {
  std::span<const NodeId> order;  ///< of the columns or, if wide, the first of each window
  const Entry* takes_part;        ///< by column
  bool is_wide;
};

/// Of the columns that only one of two rows has, each takes after the one before it, in a ring. A
/// wide trade has a ring for each column of a window, which winds through the other windows.
void trade(Entry* own, Entry* other, const Round& round);

/// Copies these rows to their columns.
void mirror(const Matrix& matrix, std::span<const NodeId> rows);

/// Writes one chain's edges row by row, with these names for the rows and the columns.
void list_edges(const Matrix& matrix, std::size_t chain, bool is_undirected,
                std::span<const NodeId> rows, const NodeId* columns, Edge* edges);

}  // namespace mgmoments::samplers::bit_rows
