#include "mgmoments/analysis/planted.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/random.hpp"

namespace mgmoments::analysis {
namespace {

constexpr double kMaxPlantedEdges = 1e8;
constexpr double kMaxSpread = 1e6;
constexpr std::uint64_t kActivitySteps = 1 << 16;

/// Nodes `begin` to `end - 1`.
struct NodeRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Draws nodes in proportion to whole-number activities, so a seed gives one graph everywhere.
class ActivityTable {
 public:
  ActivityTable(const PlantedOptions& options, RandomStream& random) : before_(options.nodes + 1) {
    for (std::size_t node = 0; node < options.nodes; ++node) {
      const double uniform = static_cast<double>(random.below(kActivitySteps)) / kActivitySteps;
      const double activity = 1 / (1 - uniform * (1 - 1 / options.spread));
      before_[node + 1] = before_[node] + static_cast<std::uint64_t>(activity * kActivitySteps);
    }
  }

  /// A node of `from` that is not in `except`, which lies within it.
  NodeId draw(NodeRange from, NodeRange except, RandomStream& random) const {
    const std::uint64_t gap = before_[except.end] - before_[except.begin];
    std::uint64_t point =
        before_[from.begin] + random.below(before_[from.end] - before_[from.begin] - gap);
    if (point >= before_[except.begin]) point += gap;
    return static_cast<NodeId>(std::ranges::upper_bound(before_, point) - before_.begin() - 1);
  }

 private:
  std::vector<std::uint64_t> before_;
};

/// False for NaN.
bool lies_within(double value, double least, double most) {
  return value >= least && value <= most;
}

void check_planted_options(const PlantedOptions& options) {
  if (options.groups < 2 || options.groups > options.nodes / 2 || options.nodes > kMaxNodes) {
    throw InputError(
        "a planted partition needs 2 or more groups of 2 or more nodes, and at most {} nodes: "
        "got {} groups and {} nodes",
        kMaxNodes, options.groups, options.nodes);
  }
  const double edges = options.mean_degree * static_cast<double>(options.nodes) / 2;
  if (!lies_within(edges, 1, kMaxPlantedEdges)) {
    throw InputError("a mean degree of {} gives {} edges: a planted partition has 1 to {:.0f}",
                     options.mean_degree, edges, kMaxPlantedEdges);
  }
  if (!lies_within(options.mixing, 0, 1)) {
    throw InputError("mixing is a share of the edges, from 0 to 1: got {}", options.mixing);
  }
  if (!lies_within(options.spread, 1, kMaxSpread)) {
    throw InputError("spread must be from 1 to {:.0f}: got {}", kMaxSpread, options.spread);
  }
}

}  // namespace

PlantedNetwork planted_partition(const PlantedOptions& options) {
  check_planted_options(options);
  RandomStream random(options.seed, 0, Purpose::kGenerator);
  const ActivityTable activities(options, random);
  std::vector<NodeRange> ranges(options.groups);
  Partition groups(options.nodes);
  for (GroupId group = 0; group < options.groups; ++group) {
    ranges[group] = {group * options.nodes / options.groups,
                     (group + 1) * options.nodes / options.groups};
    for (std::size_t node = ranges[group].begin; node < ranges[group].end; ++node) {
      groups[node] = group;
    }
  }

  const NodeRange everyone{0, options.nodes};
  std::vector<Edge> edges(static_cast<std::size_t>(
      std::llround(options.mean_degree * static_cast<double>(options.nodes) / 2)));
  for (Edge& edge : edges) {
    const NodeId source = activities.draw(everyone, {}, random);
    const NodeRange own = ranges[groups[source]];
    const bool leaves = static_cast<double>(random() >> 11) < options.mixing * 0x1p53;
    edge = {source,
            leaves ? activities.draw(everyone, own, random)
                   : activities.draw(own, {source, std::size_t{source} + 1}, random),
            1};
  }
  Network network = network_from_graph(Multigraph(options.nodes, std::move(edges)));
  network.provenance.name =
      fmt::format("planted partition: {} groups, mixing {}, spread {}, seed {}", options.groups,
                  options.mixing, options.spread, options.seed);
  return {std::move(network), std::move(groups)};
}

}  // namespace mgmoments::analysis
