#include "mgmoments/samplers/measure_edges.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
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
using ByColour = std::array<Count, kColours>;

template <typename Count>
double total(const ByColour<Count>& counts) {
  return static_cast<double>(std::accumulate(counts.begin(), counts.end(), Count{0}));
}

/// One side of a pair: for each colour, its neighbours of the other colours.
class UnlikeNeighbours {
 public:
  template <typename Count>
  explicit UnlikeNeighbours(const ByColour<Count>& counts) {
    const double all = total(counts);
    for (std::size_t colour = 0; colour < kColours; ++colour)
      unlike_[colour] = all - counts[colour];
  }

  double operator[](std::size_t colour) const { return unlike_[colour]; }

  /// Ways to take one neighbour from each side, in different colours.
  template <typename Count>
  double pairs_with(const ByColour<Count>& other) const {
    std::array<double, 2> halves{};  // which vectorise, as one running sum would not
    for (std::size_t colour = 0; colour < kColours; colour += 2) {
      halves[0] += unlike_[colour] * other[colour];
      halves[1] += unlike_[colour + 1] * other[colour + 1];
    }
    return halves[0] + halves[1];
  }

 private:
  ByColour<double> unlike_{};
};

using NodeNeighbours = ByColour<std::int32_t>;

/// Adds the controls that every pair would have if it were absent, from the parts' totals.
/// Returns the number of ordered edges that join unlike colours.
double add_absent_controls(std::span<const NodeNeighbours> nodes, const Partition& parts,
                           std::size_t chain, Tally& tally) {
  const ChainSlots slots(tally, chain);
  std::vector<ByColour<double>> totals(parts.size());
  double all_crossings = 0;
  for (std::size_t a = 0; a < parts.size(); ++a) {
    double with_itself = 0;
    double crossings = 0;
    for (NodeId node = parts.first(a); node < parts.end(a); ++node) {
      for (std::size_t colour = 0; colour < kColours; ++colour)
        totals[a][colour] += nodes[node][colour];
      const UnlikeNeighbours unlike(nodes[node]);
      with_itself += unlike.pairs_with(nodes[node]);
      crossings += unlike[node % kColours];
    }
    tally.crossings(a)[chain] += crossings;
    all_crossings += crossings;
    const UnlikeNeighbours unlike(totals[a]);
    for (std::size_t b = 0; b <= a; ++b) {
      const double ordered = unlike.pairs_with(totals[b]);
      const double raising = a == b ? (ordered - with_itself) / 2 : ordered;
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
  scratch.assign(parts.node_count(), {});
  const std::span<NodeNeighbours> nodes = scratch;
  // The earlier nodes are scattered over more memory than the cache holds.
  const auto prefetch_after = [&](std::size_t index) {
    constexpr std::size_t kAhead = 16;
    __builtin_prefetch(&nodes[edges[std::min(index + kAhead, edges.size() - 1)].source]);
  };
  for (std::size_t index = 0; index < edges.size(); ++index) {
    prefetch_after(index);
    ++nodes[edges[index].source][edges[index].target % kColours];
    ++nodes[edges[index].target][edges[index].source % kColours];
  }
  const double all_crossings = add_absent_controls(nodes, parts, chain, tally);

  const ChainSlots slots(tally, chain);
  for (std::size_t index = 0; index < edges.size();) {
    const NodeId j = edges[index].target;
    const std::size_t b = parts.part_of(j);
    const UnlikeNeighbours unlike_j(nodes[j]);
    for (; index < edges.size() && edges[index].target == j; ++index) {
      prefetch_after(index);
      const NodeId i = edges[index].source;
      const std::size_t a = parts.part_of(i);
      // The edges between unlike colours that touch i or j.
      const double touching = total(nodes[i]) - nodes[i][i % kColours] + unlike_j[j % kColours] -
                              static_cast<double>(i % kColours != j % kColours);
      const double if_absent = unlike_j.pairs_with(nodes[i]);
      const double raising = if_absent - touching;
      const auto excess = static_cast<double>(edges[index].weight - parts.least_weight(a, b));
      const double presence_control = raising - (all_crossings - 2 * touching);
      const double weight_control = raising + excess * presence_control;
      const double square_control = raising + excess * (raising + weight_control);
      double* cell = tally.cell(a, b);
      slots.add_plain(cell, excess);
      slots.add_controls(cell, presence_control - if_absent, weight_control - if_absent,
                         square_control - if_absent);
    }
  }
}

}  // namespace mgmoments::samplers
