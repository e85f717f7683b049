#include "mgmoments/samplers/simple/rewire.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "mgmoments/core/error.hpp"
#include "mgmoments/samplers/laid_out_plan.hpp"
#include "mgmoments/samplers/simple/bucket_swaps.hpp"
#include "mgmoments/samplers/simple/simple_block.hpp"

namespace mgmoments::samplers {
namespace {

constexpr Degree kMostRewiredEdges = 100'000'000;
constexpr std::size_t kMatchingsPerDraw = 4;

constexpr std::uint32_t inverse_of(std::uint32_t odd) {
  std::uint32_t inverse = odd;
  for (int doubling = 0; doubling < 4; ++doubling) inverse *= 2 - odd * inverse;
  return inverse;
}

/// For one draw, names each node by a key that looks random.
class NodeKeys {
 public:
  explicit NodeKeys(RandomStream& random)
      : offset_(static_cast<std::uint32_t>(random())),
        first_(static_cast<std::uint32_t>(random()) | 1),
        second_(static_cast<std::uint32_t>(random()) | 1),
        undo_first_(inverse_of(first_)),
        undo_second_(inverse_of(second_)) {}

  NodeId encode(NodeId node) const { return mix(mix((node + offset_) * first_) * second_); }
  NodeId decode(NodeId key) const { return mix(mix(key) * undo_second_) * undo_first_ - offset_; }

 private:
  /// Its own inverse.
  static std::uint32_t mix(std::uint32_t bits) { return bits ^ bits >> 16; }

  std::uint32_t offset_;
  std::uint32_t first_;
  std::uint32_t second_;
  std::uint32_t undo_first_;
  std::uint32_t undo_second_;
};

/// Each draw puts the nodes into groups at random, and the edges into a bucket for each two groups.
/// A swap within a bucket stays in it, so one bucket at a time is all that the cache need hold.
struct RewireLayout {
  explicit RewireLayout(const Problem& problem)
      : is_undirected(problem.space.model().is_undirected()),
        triangles(lasting_triangles(problem)) {
    constexpr double kEdgesInABucket = 1200;
    // A node keeps its share of each bucket's ends, so no hub may have more than this.
    constexpr double kLargestShare = 0.1;
    const GraphSpace& space = problem.space;
    const auto ends = static_cast<double>(is_undirected ? space.degree_sum() : space.edge_count());
    Degree largest = 0;
    for (const DegreeClass& nodes : space.classes()) {
      largest = std::max({largest, nodes.out_degree(), nodes.in_degree});
    }
    const double for_hubs = kLargestShare * ends / static_cast<double>(largest);
    groups = static_cast<std::uint32_t>(std::clamp(
                 std::min(std::sqrt(ends / kEdgesInABucket), std::max(for_hubs, 2.0)), 0.0, 63.0)) +
             1;
  }

  bool is_undirected;
  std::uint32_t groups = 1;
  std::vector<NodeId> triangles;
};

template <Hash kHash>
class RewireChain final : public SimpleBlock {
 public:
  RewireChain(const RewireLayout& layout, std::uint64_t seed, std::uint64_t chain,
              const StartingGraph& start)
      : layout_(layout), random_(seed, chain, Purpose::kMoves) {
    const std::vector<Edge> graph = start(chain);
    edges_.reserve(graph.size());
    for (const Edge& edge : graph) edges_.push_back({edge.source, edge.target});
  }

  void advance() override {
    const NodeKeys keys(random_);
    thread_local LargeVector<KeyPair> sorted;
    const std::vector<std::uint32_t> ends = sort_into_buckets(keys, sorted);
    for (std::uint32_t bucket = 0, first = 0; first < edges_.size(); first = ends[bucket++]) {
      const std::span<KeyPair> own(&sorted[first], ends[bucket] - first);
      if (own.size() > 1) {
        const bool turns = layout_.is_undirected && bucket % (layout_.groups + 1) == 0;
        BucketSwaps<kHash>(own, turns).run(kMatchingsPerDraw, random_);
      }
      std::ranges::transform(own, &edges_[first], [keys](KeyPair edge) {
        return KeyPair{keys.decode(edge[0]), keys.decode(edge[1])};
      });
    }
    for (const NodeId first : layout_.triangles) {
      if (random_() >> 63 != 0) reverse_triangle(first);
    }
  }

  std::vector<Edge> edges(std::size_t /*chain*/) const override {
    std::vector<Edge> list(edges_.size());
    std::ranges::transform(edges_, list.begin(),
                           [](KeyPair edge) { return Edge{edge[0], edge[1], 1}; });
    return list;
  }

  std::vector<std::span<std::byte>> state() override {
    return {bytes_of_value(random_), bytes_of(edges_)};
  }

 private:
  /// Gives where each bucket ends. An undirected edge's source is in the lower group.
  std::vector<std::uint32_t> sort_into_buckets(const NodeKeys keys, LargeVector<KeyPair>& sorted) {
    const std::uint32_t groups = layout_.groups;
    const auto group_of = [groups](NodeId key) { return (key & 0xFFFF) * groups >> 16; };
    for (KeyPair& edge : edges_) {
      const NodeId source = keys.encode(edge[0]);
      const NodeId target = keys.encode(edge[1]);
      const bool turns = kHash != Hash::kOrdered && (source & 0xFFFF) > (target & 0xFFFF);
      edge = {turns ? target : source, turns ? source : target};
    }
    std::vector<std::uint32_t> next(std::size_t{groups} * groups + 1);
    for (const auto [source, target] : edges_)
      ++next[group_of(source) * groups + group_of(target) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    sorted.resize(edges_.size());
    for (const KeyPair edge : edges_) {
      sorted[next[group_of(edge[0]) * groups + group_of(edge[1])]++] = edge;
    }
    return next;
  }

  void reverse_triangle(NodeId first) {
    for (auto& [source, target] : edges_) {
      if (source - first < 3 && target - first < 3) std::swap(source, target);
    }
  }

  const RewireLayout& layout_;
  RandomStream random_;
  LargeVector<KeyPair> edges_;  ///< between draws, by the nodes themselves
};

/// An edge that is likely to be there finds few free places to go to.
double rewire_cost(const Problem& problem) {
  if (problem.space.edge_count() > kMostRewiredEdges) {
    return std::numeric_limits<double>::infinity();
  }
  double variance = 0;
  for (std::size_t margin = 0; margin < problem.rows.size(); ++margin) {
    const auto nodes = static_cast<double>(problem.space.pairs().margin(margin).size);
    variance += nodes * problem.rows[margin].weight_variance;
  }
  constexpr double kNanosecondsPerEnd = 8;
  const auto ends = static_cast<double>(problem.space.degree_sum());
  return kNanosecondsPerEnd * ends * (ends / variance) * (ends / variance);
}

template <Hash kHash>
std::unique_ptr<Plan> plan_hashed(const Problem& problem) {
  return std::make_unique<LaidOutPlan<RewireChain<kHash>, RewireLayout>>(
      problem, Design{.measuring = {.controls = true},
                      .chain_bytes = 8 * static_cast<double>(problem.space.edge_count())});
}

std::unique_ptr<Plan> plan_rewire(const Problem& problem) {
  if (problem.space.edge_count() > kMostRewiredEdges) {
    throw InputError("rewire lists every edge, and {} are more than its limit of {}",
                     problem.space.edge_count(), kMostRewiredEdges);
  }
  const Model& model = problem.space.model();
  if (!model.is_undirected()) return plan_hashed<Hash::kOrdered>(problem);
  if (model.has_loops()) return plan_hashed<Hash::kWithLoops>(problem);
  return plan_hashed<Hash::kUnordered>(problem);
}

}  // namespace

Sampler rewire_sampler() {
  return {.name = "rewire",
          .description = "swaps on a list of edges, for sparse simple graphs",
          .stream_version = 2,
          .cost = rewire_cost,
          .plan = plan_rewire,
          .models = models_where(std::mem_fn(&Model::is_simple))};
}

}  // namespace mgmoments::samplers
