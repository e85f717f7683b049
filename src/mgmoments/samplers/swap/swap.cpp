#include "mgmoments/samplers/swap/swap.hpp"

#include <array>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/measure_edges.hpp"
#include "mgmoments/samplers/swap/pair_weights.hpp"

namespace mgmoments::samplers {
namespace {

template <typename Weights>
class SwapChain final : public Block {
 public:
  SwapChain(const Problem& problem, const RandomStream& random, const std::vector<Edge>& start)
      : problem_(problem), random_(random), weights_(problem.space) {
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

  void measure(Tally& tally) override { add_plain_sums(edges(0), problem_.classes, 0, tally); }
  void probe(Tally& tally) const override { add_plain_sums(edges(0), problem_.bands, 0, tally); }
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
    if (random.below(forward) >= backward) return;

    weights_.add(i, k, -1);
    weights_.add(j, l, -1);
    weights_.add(i, j, 1);
    weights_.add(k, l, 1);
    std::swap(ends_[first ^ 1], ends_[second]);
  }

  const Problem& problem_;
  RandomStream random_;
  LargeVector<NodeId> ends_;  ///< edge e joins ends_[2e] and ends_[2e + 1]
  Weights weights_;
};

class SwapPlan final : public Plan {
 public:
  explicit SwapPlan(const Problem& problem)
      : Plan({.heavy = {}, .chain_bytes = 26.0 * static_cast<double>(problem.space.edge_count())}),
        problem_(problem) {
    constexpr Degree kMostEdges = 20'000'000;
    if (problem.space.edge_count() > kMostEdges) {
      throw InputError("swap lists every edge, and {} are more than its limit of {}",
                       problem.space.edge_count(), kMostEdges);
    }
  }

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t first_chain,
                                    const StartingGraph& start) const override {
    const RandomStream random(seed, first_chain, Purpose::kMoves);
    const auto edges = static_cast<std::size_t>(problem_.space.edge_count());
    if (triangle_size(problem_.node_count()) <= 8 * edges) {
      return std::make_unique<SwapChain<DenseWeights>>(problem_, random, start(first_chain));
    }
    return std::make_unique<SwapChain<HashedWeights>>(problem_, random, start(first_chain));
  }

 private:
  const Problem& problem_;
};

}  // namespace

Sampler swap_sampler() {
  return {.name = "swap",
          .description = "the classic double-edge-swap chain: the baseline",
          .stream_version = 1,
          .cost = {},
          .plan = [](const Problem& problem) { return std::make_unique<SwapPlan>(problem); }};
}

}  // namespace mgmoments::samplers
