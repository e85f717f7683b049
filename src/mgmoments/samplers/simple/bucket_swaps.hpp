#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/core/large_vector.hpp"
#include "mgmoments/samplers/chance.hpp"

namespace mgmoments::samplers {

/// An edge's ends, by keys that look random, so that its hash is one operation.
using KeyPair = std::array<NodeId, 2>;

/// What a pair of keys is hashed by. The first two put every loop in one cell, where it is refused.
enum class Hash { kUnordered, kOrdered, kWithLoops };

/// Swaps among some edges of a simple graph, which hold every edge that the swaps could repeat.
///
/// A table says of each pair's hash whether no edge, one edge or several have it. A swap is made
/// only if its two old edges are alone in their cells and the cells of its two new ones are empty.
/// The same then holds of the swap back, so the law stays uniform, and no pair gets two edges. A
/// few swaps are refused for nothing, but each draw has new keys and refuses others.
///
/// A loop can be listed one way only, and so counts twice: a move that loses one is made half as
/// often.
template <Hash kHash>
class BucketSwaps {
 public:
  /// With `turns`, either end of an edge may be its source.
  BucketSwaps(std::span<KeyPair> edges, bool turns) : edges_(edges), turns_(turns) {
    constexpr std::size_t kLeastCellsPerEdge = 20;
    thread_local LargeVector<std::uint8_t> cells;
    cells.assign(std::bit_ceil(kLeastCellsPerEdge * edges.size() + 256), 0);
    cells_ = cells.data();
    shift_ = 32 - std::countr_zero(cells.size());
    if (kHash != Hash::kWithLoops) cells_[0] = kSeveral;
    for (const auto [source, target] : edges) {
      std::uint8_t& taken = cell(source, target);
      taken = (taken << 1 | kOne) & kSeveral;
    }
  }

  /// Puts the edges in random order, and matches one half with the other, that many times.
  void run(std::size_t matchings, RandomStream& stream) const {
    std::span<KeyPair> edges = edges_;
    shuffle_all(edges, stream);
    RandomStream random = stream;
    if (turns_) {
      for (KeyPair& edge : edges) edge = turned(edge, random() >> 63);
    }
    const std::size_t half = edges.size() / 2;
    for (std::size_t matching = 0; half > 0 && matching < matchings; ++matching) {
      // Now and then some rest, so that one swap can be made alone.
      const std::size_t couples = random.below(2 * half + 2) == 0 ? random.below(half + 1) : half;
      const std::size_t offset = random.below(half);
      const std::size_t unwrapped = std::min(couples, half - offset);
      KeyPair* const second = &edges[edges.size() - half];
      swap_along(*this, edges.data(), second + offset, unwrapped, random);
      swap_along(*this, edges.data() + unwrapped, second, couples - unwrapped, random);
    }
    if (kHash == Hash::kWithLoops && turns_ && edges.size() > 2) rotate_threes(random);
    stream = random;
  }

 private:
  static constexpr std::uint8_t kOne = 1;
  static constexpr std::uint8_t kSeveral = 3;

  static KeyPair turned(KeyPair edge, std::uint64_t turn) {
    return std::bit_cast<KeyPair>(
        std::rotl(std::bit_cast<std::uint64_t>(edge), static_cast<int>(32 * turn)));
  }

  std::uint8_t& cell(NodeId key, NodeId other) const {
    if (kHash == Hash::kUnordered) return cells_[(key ^ other) >> shift_];
    return cells_[(kHash == Hash::kOrdered ? key - other : key + other) >> shift_];
  }

  /// (i,k), (l,j) -> (i,j), (l,k) for each edge of one run and that of the other. `table` is a
  /// copy, which no store to a cell can be taken to change.
  static void swap_along(const BucketSwaps table, KeyPair* __restrict first,
                         KeyPair* __restrict second, std::size_t count, RandomStream& random) {
    constexpr std::size_t kAtOnce = 64;
    for (std::size_t start = 0; start < count; start += kAtOnce) {
      std::uint64_t coins = kHash == Hash::kWithLoops ? random() : 0;
      for (std::size_t at = start; at < std::min(count, start + kAtOnce); ++at, coins >>= 1) {
        const auto [i, k] = first[at];
        const auto [l, j] = second[at];
        std::uint8_t& ik = table.cell(i, k);
        std::uint8_t& lj = table.cell(l, j);
        std::uint8_t& ij = table.cell(i, j);
        std::uint8_t& lk = table.cell(l, k);
        const std::array old{ik, lj, ij, lk};
        // A branch would be a coin toss. By XOR, the new edges share a cell only if the old do.
        std::uint64_t refused = ((old[0] | old[1]) ^ kOne) | old[2] | old[3];
        if (kHash != Hash::kUnordered) refused |= std::uint64_t{&ij == &lk};
        refused |= coins & (std::uint64_t{i == k} | std::uint64_t{l == j});
        const std::uint8_t accepted = refused == 0 ? 1 : 0;
        ik = old[0] ^ accepted;
        lj = old[1] ^ accepted;
        ij = old[2] ^ accepted;
        lk = old[3] ^ accepted;
        const NodeId change = (k ^ j) & -NodeId{accepted};
        first[at][1] = k ^ change;
        second[at][1] = j ^ change;
      }
    }
  }

  /// Gives each of three edges the target of the next, which can trade a triangle for three loops.
  void rotate_threes(RandomStream& random) const {
    constexpr int kTries = 64;
    for (int attempt = 0; attempt < kTries; ++attempt) {
      std::array<KeyPair*, 3> picks{};
      for (KeyPair*& pick : picks) {
        pick = &edges_[random.below(edges_.size())];
        *pick = turned(*pick, random() >> 63);
      }
      std::array<std::uint8_t*, 3> old{};
      std::array<std::uint8_t*, 3> fresh{};
      int fewer_loops = 0;
      for (std::size_t at = 0; at < 3; ++at) {
        const auto [own, partner] = *picks[at];
        const NodeId next = (*picks[(at + 1) % 3])[1];
        old[at] = &cell(own, partner);
        fresh[at] = &cell(own, next);
        fewer_loops += (own == partner ? 1 : 0) - (own == next ? 1 : 0);
      }
      const auto are_apart_and = [](const auto& cells, std::uint8_t state) {
        return cells[0] != cells[1] && cells[1] != cells[2] && cells[2] != cells[0] &&
               std::ranges::all_of(cells, [=](const std::uint8_t* own) { return *own == state; });
      };
      if (!are_apart_and(old, kOne) || !are_apart_and(fresh, 0)) continue;
      if (fewer_loops > 0 && random.below(1U << fewer_loops) != 0) continue;
      for (std::size_t at = 0; at < 3; ++at) std::swap(*old[at], *fresh[at]);
      std::swap((*picks[0])[1], (*picks[1])[1]);
      std::swap((*picks[1])[1], (*picks[2])[1]);
    }
  }

  std::span<KeyPair> edges_;
  bool turns_;
  int shift_ = 0;
  std::uint8_t* cells_ = nullptr;
};

}  // namespace mgmoments::samplers
