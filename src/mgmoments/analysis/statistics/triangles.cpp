#include "mgmoments/analysis/statistics/triangles.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "mgmoments/analysis/statistics/bit_rows.hpp"

namespace mgmoments::analysis {
namespace {

/// Rows of bits beat lists once about one pair in this many is adjacent.
constexpr std::size_t kPairsPerEdgeForBits = 100;

struct Link {
  NodeId node = 0;
  std::uint32_t value = 0;
};

/// The pairs of adjacent nodes, each listed at its end with fewer edges, which keeps every list
/// short. A pair's value is the sum of value_of(edge, whether it leaves that end) over its edges.
class Skeleton {
 public:
  template <typename ValueOf>
  Skeleton(const Multigraph& graph, ValueOf value_of)
      : first_(graph.node_count() + 1), links_(graph.edges().size()) {
    std::vector<std::uint64_t> rank(graph.node_count());
    std::iota(rank.begin(), rank.end(), 0);
    for (const Edge& edge : graph.edges()) {
      rank[edge.source] += std::uint64_t{1} << 32;
      rank[edge.target] += std::uint64_t{1} << 32;
    }
    const auto lighter_end = [&](const Edge& edge) {
      return static_cast<NodeId>(std::min(rank[edge.source], rank[edge.target]));
    };
    for (const Edge& edge : graph.edges()) first_[lighter_end(edge)] += edge.source != edge.target;
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    for (const Edge& edge : graph.edges()) {
      if (edge.source == edge.target) continue;
      const NodeId lighter = lighter_end(edge);
      links_[--first_[lighter]] = {edge.source ^ edge.target ^ lighter,
                                   value_of(edge, lighter == edge.source)};
    }
    if (graph.is_directed()) merge_directions();
  }

  std::size_t size() const { return first_.size() - 1; }
  std::span<const Link> links(std::size_t node) const {
    return {links_.data() + first_[node], links_.data() + first_[node + 1]};
  }

  /// Meets each triangle once: visit(value of a-b, the links of b, the value of a-c for every c).
  template <typename Visit>
  void for_each_fan(Visit visit) const {
    std::vector<std::uint32_t> closing(size());
    for (std::size_t node = 0; node < size(); ++node) {
      if (links(node).size() < 2) continue;
      for (const Link& link : links(node)) closing[link.node] = link.value;
      for (const Link& link : links(node)) visit(link.value, links(link.node), closing.data());
      for (const Link& link : links(node)) closing[link.node] = 0;
    }
  }

 private:
  void merge_directions() {
    std::vector<std::uint32_t> sums(size());
    std::size_t kept = 0;
    for (std::size_t node = 0; node < size(); ++node) {
      const std::span<const Link> both = links(node);
      first_[node] = kept;
      for (const Link& link : both) sums[link.node] += link.value;
      for (const Link link : both) {
        const std::uint32_t sum = std::exchange(sums[link.node], 0);
        links_[kept] = {link.node, sum};
        kept += sum > 0;
      }
    }
    first_.back() = kept;
  }

  std::vector<std::size_t> first_;
  std::vector<Link> links_;
};

/// The products of weight(value) over each triangle's links.
template <typename Weight>
double closed_weight(const Skeleton& skeleton, Weight weight) {
  double closed = 0;
  skeleton.for_each_fan(
      [&](std::uint32_t first, std::span<const Link> links, const std::uint32_t* closing) {
        std::uint64_t sum = 0;
        for (const Link& link : links) sum += weight(link.value) * weight(closing[link.node]);
        closed += static_cast<double>(weight(first)) * static_cast<double>(sum);
      });
  return closed;
}

/// The same over each path of two links.
template <typename Weight>
double path_weight(const Skeleton& skeleton, Weight weight) {
  std::vector<std::uint64_t> met(skeleton.size());
  double paths = 0;
  for (std::size_t node = 0; node < skeleton.size(); ++node) {
    std::uint64_t sum = 0;
    for (const Link& link : skeleton.links(node)) {
      sum += weight(link.value) * (met[node] + met[link.node]);
      met[node] += weight(link.value);
      met[link.node] += weight(link.value);
    }
    paths += static_cast<double>(sum);
  }
  return paths;
}

constexpr auto kPresence = [](std::uint32_t value) { return std::uint64_t{value > 0}; };
constexpr auto kWholeWeight = [](std::uint32_t value) { return std::uint64_t{value}; };

Skeleton weighted_skeleton(const Multigraph& graph) {
  return {graph, [](const Edge& edge, bool) { return static_cast<std::uint32_t>(edge.weight); }};
}

/// The edges between a node and another: 1 from it, 2 to it, or 3 for both.
using Dyad = std::uint32_t;

constexpr Dyad reversed(Dyad dyad) {
  return (dyad >> 1 | dyad << 1) & 3;
}

constexpr std::size_t triad_named(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(kTriadNames, name) - kTriadNames.begin());
}

/// Of two dyads at one node, if nothing joins their other ends.
constexpr std::size_t open_triad(Dyad first, Dyad second) {
  constexpr std::array<std::size_t, 6> kByDyads{triad_named("021D"), triad_named("021C"),
                                                triad_named("021U"), triad_named("111U"),
                                                triad_named("111D"), triad_named("201")};
  return kByDyads[triangle_index(first - 1, second - 1)];
}

/// Of three dyads, each seen from the node before it on a way round the triangle.
constexpr std::size_t closed_triad(std::array<Dyad, 3> round) {
  const auto mutual = std::ranges::count(round, Dyad{3});
  if (mutual >= 2) return triad_named(mutual == 3 ? "300" : "210");
  if (mutual == 0) {
    return triad_named(round[0] == round[1] && round[1] == round[2] ? "030C" : "030T");
  }
  std::ranges::rotate(round, std::ranges::find(round, Dyad{3}));
  if (round[1] == round[2]) return triad_named("120C");
  return triad_named(round[2] == 1 ? "120D" : "120U");
}

}  // namespace

std::uint64_t triangle_count(const Multigraph& graph) {
  if (triangle_size(graph.node_count()) > kPairsPerEdgeForBits * graph.edges().size()) {
    return static_cast<std::uint64_t>(closed_weight(weighted_skeleton(graph), kPresence));
  }
  BitRows lower(graph.node_count(), graph.node_count());
  std::vector<std::pair<NodeId, NodeId>> pairs;
  pairs.reserve(graph.edges().size());
  for (const Edge& edge : graph.edges()) {
    if (edge.source == edge.target) continue;
    pairs.emplace_back(std::max(edge.source, edge.target), std::min(edge.source, edge.target));
  }
  lower.set_each(pairs, std::identity{});
  return count_bit_triangles(lower);
}

double global_clustering(const Multigraph& graph) {
  const double paths = path_weight(weighted_skeleton(graph), kPresence);
  return paths == 0 ? 0 : 3 * static_cast<double>(triangle_count(graph)) / paths;
}

double weighted_clustering(const Multigraph& graph) {
  const Skeleton skeleton = weighted_skeleton(graph);
  const double paths = path_weight(skeleton, kWholeWeight);
  return paths == 0 ? 0 : 3 * closed_weight(skeleton, kWholeWeight) / paths;
}

/// Pairs of dyads at a node are counted from its degrees, as if all were open. Only triangles are
/// listed, and each takes back three of those pairs.
std::array<std::uint64_t, kTriadNames.size()> triad_census(const Multigraph& graph) {
  const Skeleton skeleton(graph, [](const Edge&, bool leaves) { return Dyad{leaves ? 1U : 2U}; });
  std::vector<std::array<std::uint32_t, 4>> dyads(skeleton.size());
  for (std::size_t node = 0; node < skeleton.size(); ++node) {
    for (const Link& link : skeleton.links(node)) {
      ++dyads[node][link.value];
      ++dyads[link.node][reversed(link.value)];
    }
  }
  std::array<std::uint64_t, kTriadNames.size()> census{};
  for (const auto& count : dyads) {
    for (Dyad first = 1; first <= 3; ++first) {
      const std::uint64_t alike = count[first];
      census[open_triad(first, first)] += alike * (alike - 1) / 2;
      for (Dyad second = 1; second < first; ++second) {
        census[open_triad(first, second)] += alike * count[second];
      }
    }
  }

  std::array<std::array<std::uint64_t, 16>, 4> triangles{};
  skeleton.for_each_fan([&](Dyad ab, std::span<const Link> links, const Dyad* closing) {
    auto& counts = triangles[ab];
    for (const Link& link : links) ++counts[4 * link.value + closing[link.node]];
  });
  for (Dyad ab = 1; ab <= 3; ++ab) {
    for (Dyad bc = 1; bc <= 3; ++bc) {
      for (Dyad ac = 1; ac <= 3; ++ac) {
        const std::uint64_t count = triangles[ab][4 * bc + ac];
        census[closed_triad({ab, bc, reversed(ac)})] += count;
        census[open_triad(ab, ac)] -= count;
        census[open_triad(reversed(ab), bc)] -= count;
        census[open_triad(reversed(ac), reversed(bc))] -= count;
      }
    }
  }
  return census;
}

}  // namespace mgmoments::analysis
