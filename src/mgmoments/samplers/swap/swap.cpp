#include "mgmoments/samplers/swap/swap.hpp"

#include <array>

#include "mgmoments/core/error.hpp"
#include "mgmoments/samplers/chance.hpp"
#include "mgmoments/samplers/swap/pair_weights.hpp"

namespace mgmoments::samplers {
namespace {

/// What is added to a directed edge's target, so that (i,j) and (j,i) are two pairs.
NodeId target_offset(const Problem& problem) {
  return problem.space.model().is_directed() ? problem.node_count() : 0;
}

/// Its state is a list of the edges' ends. All lists being alike is stub matching. A multigraph has
/// W! times fewer lists for each weight W, and half as many for each undirected loop, so the other
/// laws count a list that many times more.
template <typename Weights>
class SwapChain final : public Block {
 public:
  SwapChain(const Problem& problem, const RandomStream& random, const std::vector<Edge>& start,
            bool turns_triangles)
      : model_(problem.space.model()),
        turns_triangles_(turns_triangles),
        offset_(target_offset(problem)),
        random_(random),
        weights_(problem.node_count() + offset_, problem.space.edge_count()) {
    ends_.reserve(static_cast<std::size_t>(problem.space.degree_sum()));
    for (const auto& [i, j, weight] : start) {
      weights_.add(i, j + offset_, static_cast<int>(weight));
      for (Degree copy = 0; copy < weight; ++copy) ends_.insert(ends_.end(), {i, j + offset_});
    }
  }

  void advance() override {
    RandomStream random = random_;
    for (std::size_t proposal = 0; proposal < ends_.size(); ++proposal) {
      if (turns_triangles_ && random.below(8) == 0) {
        rotate(std::array{pick_end(random), pick_end(random), pick_end(random)}, random);
      } else if (model_.has_loops()) {
        rotate(std::array{pick_end(random), pick_end(random)}, random);
      } else {
        swap_two(random);
      }
    }
    random_ = random;
  }

  std::vector<Edge> edges(std::size_t /*chain*/) const override {
    std::vector<Edge> present = weights_.edges();
    for (Edge& edge : present) edge.target -= offset_;
    return present;
  }

  std::vector<std::span<std::byte>> state() override {
    return {bytes_of_value(random_), bytes_of(ends_), weights_.bytes()};
  }

 private:
  /// A source, where the edges have those.
  std::size_t pick_end(RandomStream& random) const {
    return random.below(ends_.size()) & ~std::size_t{model_.is_undirected() ? 0U : 1U};
  }

  /// (i,k), (l,j) -> (i,j), (l,k) on four nodes. A proposal that fails still counts as a step.
  void swap_two(RandomStream& random) {
    const std::size_t first = pick_end(random);
    const std::size_t second = pick_end(random) ^ (model_.is_undirected() ? 1 : 0);
    const NodeId i = ends_[first];
    const NodeId k = ends_[first ^ 1];
    const NodeId l = ends_[second];
    const NodeId j = ends_[second ^ 1];
    if (i + offset_ == j || i == l || k == j || k == l + offset_) return;

    if (!model_.is_stubs()) {
      const std::uint64_t backward = (weights_.at(i, j) + 1) * (weights_.at(k, l) + 1);
      const std::uint64_t forward = weights_.at(i, k) * weights_.at(j, l);
      if (model_.is_simple() ? backward > 1 : random.below(forward) >= backward) return;
    }
    weights_.add(i, k, -1);
    weights_.add(j, l, -1);
    weights_.add(i, j, 1);
    weights_.add(k, l, 1);
    std::swap(ends_[first ^ 1], ends_[second ^ 1]);
  }

  /// Gives each of these ends the partner of the next, whichever of the nodes coincide.
  template <std::size_t kEdges>
  void rotate(const std::array<std::size_t, kEdges>& picks, RandomStream& random) {
    std::array<NodeId, kEdges> before;
    std::array<NodeId, kEdges> after;
    for (std::size_t at = 0; at < kEdges; ++at) {
      const std::size_t next = picks[(at + 1) % kEdges];
      before[at] = ends_[picks[at] ^ 1];
      after[at] = ends_[next ^ 1];
      const bool is_loop = ends_[picks[at]] + offset_ == after[at];
      if (picks[at] / 2 == next / 2 || (is_loop && !model_.has_loops())) return;
    }
    bool is_simple = true;
    const auto change = [&](const std::array<NodeId, kEdges>& partners, int by) {
      double lists = 1;
      for (std::size_t at = 0; at < kEdges; ++at) {
        const NodeId own = ends_[picks[at]];
        const std::uint64_t copies = weights_.at(own, partners[at]) + (by > 0 ? 1 : 0);
        is_simple = is_simple && copies == 1;
        lists *= static_cast<double>(own == partners[at] ? 2 * copies : copies);
        weights_.add(own, partners[at], by);
      }
      return lists;
    };
    const double forward = change(before, -1);
    const double backward = change(after, 1);
    if (model_.is_stubs() ||
        ((is_simple || !model_.is_simple()) && random_unit(random) * forward < backward)) {
      for (std::size_t at = 0; at < kEdges; ++at) ends_[picks[at] ^ 1] = after[at];
    } else {
      change(after, -1);
      change(before, 1);
    }
  }

  Model model_;
  bool turns_triangles_;
  NodeId offset_;
  RandomStream random_;
  LargeVector<NodeId> ends_;  ///< edge e joins ends_[2e] and ends_[2e + 1]
  Weights weights_;
};

template <typename Weights>
class SwapPlan final : public Plan {
 public:
  SwapPlan(const Problem& problem, bool turns_triangles)
      : Plan({.chain_bytes = 26.0 * static_cast<double>(problem.space.edge_count())}),
        problem_(problem),
        turns_triangles_(turns_triangles) {}

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t chain,
                                    const StartingGraph& start) const override {
    return std::make_unique<SwapChain<Weights>>(
        problem_, RandomStream(seed, chain, Purpose::kMoves), start(chain), turns_triangles_);
  }

 private:
  const Problem& problem_;
  bool turns_triangles_;
};

}  // namespace

std::unique_ptr<Plan> plan_swap(const Problem& problem, bool turns_triangles) {
  constexpr Degree kMostEdges = 20'000'000;
  const Degree edges = problem.space.edge_count();
  if (edges > kMostEdges) {
    throw InputError("swap lists every edge, and {} are more than its limit of {}", edges,
                     kMostEdges);
  }
  const std::size_t pairs = triangle_size(problem.node_count() + target_offset(problem));
  if (pairs <= 8 * static_cast<std::size_t>(edges)) {
    return std::make_unique<SwapPlan<DenseWeights>>(problem, turns_triangles);
  }
  return std::make_unique<SwapPlan<HashedWeights>>(problem, turns_triangles);
}

Sampler swap_sampler() {
  const auto plan = [](const Problem& problem) {
    const Model& model = problem.space.model();
    return plan_swap(problem, model.is_directed() || (model.has_loops() && model.is_simple()));
  };
  return {.name = "swap",
          .description = "the classic double-edge-swap chain: the baseline",
          .stream_version = 4,
          .cost = {},
          .plan = plan,
          .models = {kModels.begin(), kModels.end()}};
}

}  // namespace mgmoments::samplers
