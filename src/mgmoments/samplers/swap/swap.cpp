#include "mgmoments/samplers/swap/swap.hpp"

#include <array>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/swap/pair_weights.hpp"

namespace mgmoments::samplers {
namespace {

template <typename Weights>
class SwapChain final : public Block {
 public:
  SwapChain(const Problem& problem, const RandomStream& random, const std::vector<Edge>& start)
      : is_simple_(problem.space.model().is_simple()), random_(random), weights_(problem.space) {
    ends_.reserve(static_cast<std::size_t>(problem.space.degree_sum()));
    for (const auto& [i, j, weight] : start) {
      weights_.add(i, j, static_cast<int>(weight));
      for (Degree copy = 0; copy < weight; ++copy) ends_.insert(ends_.end(), {i, j});
    }
  }

  void advance() override {
    RandomStream random = random_;
    for (std::size_t proposal = 0; proposal < ends_.size(); ++proposal) propose(random);
    random_ = random;
  }

  std::vector<Edge> edges(std::size_t /*chain*/) const override { return weights_.edges(); }

  std::vector<std::span<std::byte>> state() override {
    return {bytes_of_value(random_), bytes_of(ends_), weights_.bytes()};
  }

 private:
  /// (i,k), (j,l) -> (i,j), (k,l). A proposal that fails still counts as a step.
  void propose(RandomStream& random) {
    const std::size_t first = random.below(ends_.size());
    const std::size_t second = random.below(ends_.size());
    const NodeId i = ends_[first];
    const NodeId k = ends_[first ^ 1];
    const NodeId j = ends_[second];
    const NodeId l = ends_[second ^ 1];
    if (i == j || i == l || k == j || k == l) return;

    const std::uint64_t backward = (weights_.at(i, j) + 1) * (weights_.at(k, l) + 1);
    const std::uint64_t forward = weights_.at(i, k) * weights_.at(j, l);
    if (is_simple_ ? backward > 1 : random.below(forward) >= backward) return;

    weights_.add(i, k, -1);
    weights_.add(j, l, -1);
    weights_.add(i, j, 1);
    weights_.add(k, l, 1);
    std::swap(ends_[first ^ 1], ends_[second]);
  }

  bool is_simple_;
  RandomStream random_;
  LargeVector<NodeId> ends_;  ///< edge e joins ends_[2e] and ends_[2e + 1]
  Weights weights_;
};

std::unique_ptr<Plan> plan_swap(const Problem& problem) {
  constexpr Degree kMostEdges = 20'000'000;
  const Degree edges = problem.space.edge_count();
  if (edges > kMostEdges) {
    throw InputError("swap lists every edge, and {} are more than its limit of {}", edges,
                     kMostEdges);
  }
  const Design design{.chain_bytes = 26.0 * static_cast<double>(edges)};
  if (triangle_size(problem.node_count()) <= 8 * static_cast<std::size_t>(edges)) {
    return std::make_unique<SingleChainPlan<SwapChain<DenseWeights>>>(problem, design);
  }
  return std::make_unique<SingleChainPlan<SwapChain<HashedWeights>>>(problem, design);
}

}  // namespace

Sampler swap_sampler() {
  return {.name = "swap",
          .description = "the classic double-edge-swap chain: the baseline",
          .stream_version = 2,
          .cost = {},
          .plan = plan_swap,
          .models = {kMultigraphs, kSimpleGraphs}};
}

}  // namespace mgmoments::samplers
