#include "mgmoments/samplers/measure_edges.hpp"

#include <array>
#include <cstdint>
#include <vector>

namespace mgmoments::samplers {
namespace {

/// One chain's places in a cell.
class ChainSlots {
 public:
  ChainSlots(const Tally& tally, std::size_t chain) {
    for (std::size_t sum = 0; sum < kSumCount; ++sum) {
      slots_[sum] = tally.slot(static_cast<Sum>(sum), chain);
    }
  }

  void add_plain(double* cell, double excess) const {
    cell[slots_[kWeight]] += excess;
    cell[slots_[kPresence]] += 1;
    cell[slots_[kSquare]] += excess * excess;
  }

  void add_controls(double* cell, double presence, double weight, double square) const {
    cell[slots_[kPresenceControl]] += presence;
    cell[slots_[kWeightControl]] += weight;
    cell[slots_[kSquareControl]] += square;
  }

 private:
  std::array<std::size_t, kSumCount> slots_{};
};

/// The distinct neighbours of a node, or of all nodes of a part, by colour.
template <typename Count>
struct alignas(32) Neighbours {
  std::array<Count, kColours> by_colour{};

  std::int64_t total() const {
    Count sum = 0;
    for (const Count count : by_colour) sum += count;
    return static_cast<std::int64_t>(sum);
  }

  std::int64_t crossings(NodeId node) const { return total() - by_colour[node % kColours]; }

  /// Ways to take one neighbour from each side, in different colours.
  std::int64_t unlike_pairs(const Neighbours& other) const {
    std::int64_t alike = 0;
    for (std::size_t colour = 0; colour < kColours; ++colour) {
      alike +=
          static_cast<std::int64_t>(std::uint64_t{by_colour[colour]} * other.by_colour[colour]);
    }
    return total() * other.total() - alike;
  }
};

using NodeNeighbours = Neighbours<std::uint32_t>;

/// Adds the controls that every pair would have if it were absent, from the parts' totals.
/// Returns the number of ordered edges that join unlike colours.
std::int64_t add_absent_controls(const LargeVector<NodeNeighbours>& nodes, const Partition& parts,
                                 std::size_t chain, Tally& tally) {
  const ChainSlots slots(tally, chain);
  std::vector<NodeNeighbours> totals(parts.size());
  std::int64_t all_crossings = 0;
  for (std::size_t a = 0; a < parts.size(); ++a) {
    std::int64_t with_itself = 0;
    std::int64_t crossings = 0;
    for (NodeId node = parts.first(a); node < parts.end(a); ++node) {
      for (std::size_t colour = 0; colour < kColours; ++colour) {
        totals[a].by_colour[colour] += nodes[node].by_colour[colour];
      }
      with_itself += nodes[node].unlike_pairs(nodes[node]);
      crossings += nodes[node].crossings(node);
    }
    tally.crossings(a)[chain] += static_cast<double>(crossings);
    all_crossings += crossings;
    for (std::size_t b = 0; b <= a; ++b) {
      const std::int64_t ordered = totals[a].unlike_pairs(totals[b]);
      const auto raising = static_cast<double>(a == b ? (ordered - with_itself) / 2 : ordered);
      slots.add_controls(tally.cell(a, b), raising, raising, raising);
    }
  }
  return all_crossings;
}

}  // namespace

void add_plain_sums(std::span<const Edge> edges, const Partition& parts, std::size_t chain,
                    Tally& tally) {
  const ChainSlots slots(tally, chain);
  for (const Edge& edge : edges) {
    const std::size_t a = parts.part_of(edge.source);
    const std::size_t b = parts.part_of(edge.target);
    slots.add_plain(tally.cell(a, b), static_cast<double>(edge.weight - parts.least_weight(a, b)));
  }
}

void add_controlled_sums(std::span<const Edge> edges, const Partition& parts, std::size_t chain,
                         Tally& tally) {
  thread_local LargeVector<NodeNeighbours> scratch;
  LargeVector<NodeNeighbours>& nodes = scratch;
  nodes.assign(parts.node_count(), {});
  for (const Edge& edge : edges) {
    ++nodes[edge.source].by_colour[edge.target % kColours];
    ++nodes[edge.target].by_colour[edge.source % kColours];
  }
  const std::int64_t all_crossings = add_absent_controls(nodes, parts, chain, tally);

  const ChainSlots slots(tally, chain);
  for (const auto& [i, j, weight] : edges) {
    const std::int64_t unlike = i % kColours != j % kColours ? 1 : 0;
    const std::int64_t touching = nodes[i].crossings(i) + nodes[j].crossings(j) - unlike;
    const std::int64_t if_absent = nodes[i].unlike_pairs(nodes[j]);
    const auto raising = static_cast<double>(if_absent - touching);
    const auto lowering = static_cast<double>(all_crossings - 2 * touching);

    const std::size_t a = parts.part_of(i);
    const std::size_t b = parts.part_of(j);
    const auto excess = static_cast<double>(weight - parts.least_weight(a, b));
    const double presence_control = raising - lowering;
    const double weight_control = raising + excess * presence_control;
    const double square_control = raising + excess * (raising + weight_control);
    const auto counted = static_cast<double>(if_absent);
    double* cell = tally.cell(a, b);
    slots.add_plain(cell, excess);
    slots.add_controls(cell, presence_control - counted, weight_control - counted,
                       square_control - counted);
  }
}

}  // namespace mgmoments::samplers
