#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "mgmoments/core/large_vector.hpp"
#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/core/pair_table.hpp"
#include "mgmoments/samplers/row_edges.hpp"
#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// The weight of every pair, in a triangle.
class DenseWeights {
 public:
  DenseWeights(NodeId nodes, Degree /*edges*/) : nodes_(nodes), cells_(triangle_size(nodes_)) {}

  std::uint64_t at(NodeId i, NodeId j) const { return cells_[triangle_index(i, j)]; }
  void add(NodeId i, NodeId j, int change) { cells_[triangle_index(i, j)] += change; }

  std::vector<Edge> edges() const {
    std::vector<Edge> present;
    for (NodeId j = 0; j < nodes_; ++j) {
      append_row_edges(&cells_[triangle_size(j)], 0, j, present);
      if (at(j, j) > 0) present.push_back({j, j, cells_[triangle_index(j, j)]});
    }
    return present;
  }

  std::span<std::byte> bytes() { return bytes_of(cells_); }

 private:
  NodeId nodes_;
  LargeVector<std::uint32_t> cells_;
};

/// The weights of the pairs present, in a hash table with linear probing.
class HashedWeights {
 public:
  HashedWeights(NodeId /*nodes*/, Degree edges)
      : slots_(std::bit_ceil(static_cast<std::size_t>(edges) * 3 / 2 + 2)) {}

  std::uint64_t at(NodeId i, NodeId j) const { return slots_[find(i, j)].weight; }

  void add(NodeId i, NodeId j, int change) {
    std::size_t hole = find(i, j);
    slots_[hole] = {std::min(i, j), std::max(i, j), slots_[hole].weight + change};
    if (slots_[hole].weight > 0) return;
    // Later entries move back into the gap, or a search for them would stop at it.
    for (std::size_t next = wrap(hole + 1); slots_[next].weight > 0; next = wrap(next + 1)) {
      if (wrap(next - home(slots_[next].low, slots_[next].high)) >= wrap(next - hole)) {
        std::swap(slots_[hole], slots_[next]);
        hole = next;
      }
    }
  }

  std::vector<Edge> edges() const {
    std::vector<Edge> present;
    for (const Slot& slot : slots_) {
      if (slot.weight > 0) present.push_back({slot.low, slot.high, slot.weight});
    }
    return present;
  }

  std::span<std::byte> bytes() { return bytes_of(slots_); }

 private:
  struct Slot {
    NodeId low = 0;
    NodeId high = 0;
    std::uint32_t weight = 0;
  };

  std::size_t wrap(std::size_t index) const { return index & (slots_.size() - 1); }

  std::size_t home(NodeId low, NodeId high) const {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    return wrap(triangle_index(low, high) * kGoldenRatio >> 32);
  }

  /// The pair's slot, or the empty one that it would take.
  std::size_t find(NodeId i, NodeId j) const {
    const NodeId low = std::min(i, j);
    const NodeId high = std::max(i, j);
    std::size_t index = home(low, high);
    while (slots_[index].weight > 0 && (slots_[index].low != low || slots_[index].high != high)) {
      index = wrap(index + 1);
    }
    return index;
  }

  LargeVector<Slot> slots_;
};

}  // namespace mgmoments::samplers
