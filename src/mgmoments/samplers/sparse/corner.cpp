#include "mgmoments/samplers/sparse/corner.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "mgmoments/samplers/lanes/kernels.hpp"

namespace mgmoments::samplers {
namespace {

/// The sums over one pair's lanes, of the terms of CellTerms.
template <typename Weight>
std::array<double, kSumCount> sum_lanes(const Weight* weights, const CellTerms& terms) {
  // The narrowest types that hold them, for the sake of vectors.
  using Square = std::conditional_t<sizeof(Weight) == 2, std::uint32_t, std::uint64_t>;
  Square total = 0;
  Weight present = 0;
  std::uint64_t squares = 0;
  for (std::size_t lane = 0; lane < lanes::kLanes; ++lane) {
    const auto excess = static_cast<Weight>(weights[lane] - terms.least);
    total += excess;
    present += weights[lane] > 0 ? 1 : 0;
    const Square square = static_cast<Square>(excess) * static_cast<Square>(excess);
    squares += square;
  }
  constexpr double kCount = lanes::kLanes;
  const auto sum = static_cast<double>(total);
  const double centre = terms.weight;
  return {
      sum - kCount * centre, present - kCount * terms.presence,
      static_cast<double>(squares) - 2 * centre * sum + kCount * (centre * centre - terms.square)};
}

/// Stirring the corner alone would leave each node's total in it, and the noise of that, unchanged.
NodeId first_stirred(const ControlModel& model, NodeId origin) {
  const NodeId nodes = model.problem.node_count();
  const NodeId measured = nodes - model.problem.classes.first(model.corner.first_class);
  return nodes - std::min(nodes - origin, measured * 4 / 3);
}

}  // namespace

CornerCopies::CornerCopies(const ControlModel& model, NodeId origin)
    : model_(model), first_(first_stirred(model, origin)), sweep_(model.problem, first_, first_) {}

CornerCopies::Terms CornerCopies::measure(const SparseGraph& graph, RandomStream& random) const {
  const Degree heaviest = model_.problem.space.degrees()[graph.node_count - 2];
  return heaviest < std::numeric_limits<std::uint16_t>::max()
             ? measure_as<std::uint16_t>(graph, random)
             : measure_as<std::int32_t>(graph, random);
}

void CornerCopies::add(const Terms& terms, std::size_t chain, Tally& tally) const {
  const std::size_t first = model_.corner.first_class;
  for (const Sum sum : {kWeight, kPresence, kSquare}) {
    const std::size_t group = chain % tally.shape().groups[sum];
    for (std::size_t a = 0; a < terms.side(); ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        tally.sums(sum, first + a, first + b)[group] += static_cast<float>(terms(a, b)[sum]);
      }
    }
  }
}

template <typename Weight>
CornerCopies::Terms CornerCopies::measure_as(const SparseGraph& graph, RandomStream& random) const {
  constexpr std::size_t kSweepsPerRound = 2;
  // A round measures more copies than it stands for repeats, since all have the same start.
  constexpr std::size_t kRepeatsPerRound = 12;
  const NodeId nodes = graph.node_count - first_;
  thread_local LargeVector<Weight> copies;
  copies.resize(triangle_size(nodes) * lanes::kLanes);
  const auto lanes_of = [&](NodeId i, NodeId j) {
    return &copies[triangle_index(i, j) * lanes::kLanes];
  };
  const NodeId offset = first_ - graph.origin;
  for (NodeId j = 0; j < nodes; ++j) {
    for (NodeId i = 0; i <= j; ++i) {
      std::fill_n(lanes_of(i, j), lanes::kLanes,
                  static_cast<Weight>(graph.core[triangle_index(offset + i, offset + j)]));
    }
  }
  lanes::Engines engines = lanes::make_engines(random);

  const std::size_t rounds = (model_.corner.repeats + kRepeatsPerRound - 1) / kRepeatsPerRound;
  const double share =
      static_cast<double>(model_.corner.repeats) / static_cast<double>(rounds * lanes::kLanes);
  const Partition& classes = model_.problem.classes;
  const NodeId measured = classes.first(model_.corner.first_class) - first_;
  const std::size_t first_class = model_.corner.first_class;
  Terms terms(classes.size() - first_class);
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t sweep = 0; sweep < kSweepsPerRound; ++sweep) {
      sweep_.run(random, [&](std::span<const Stretch> stretches) {
        lanes::turn_lines(stretches, copies.data(), engines);
      });
    }
    for (NodeId j = measured; j < nodes; ++j) {
      const std::size_t a = classes.part_of(first_ + j);
      for (NodeId i = measured; i < j; ++i) {
        const std::size_t b = classes.part_of(first_ + i);
        const auto sums = sum_lanes(lanes_of(i, j), model_.terms(a, b));
        for (const Sum sum : {kWeight, kPresence, kSquare}) {
          terms(a - first_class, b - first_class)[sum] += share * sums[sum];
        }
      }
    }
  }
  return terms;
}

}  // namespace mgmoments::samplers
