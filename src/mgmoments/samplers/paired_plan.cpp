#include "mgmoments/samplers/paired_plan.hpp"

#include <array>
#include <utility>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments::samplers {
namespace {

class PairedBlock final : public Block {
 public:
  PairedBlock(const Plan& single, std::uint64_t seed, std::uint64_t first_chain,
              const StartingGraph& start) {
    share_out(2, [&](std::size_t chain) {
      chains_[chain] = single.make_block(seed, first_chain + chain, start);
    });
  }

  void advance() override {
    share_out(2, [&](std::size_t chain) { chains_[chain]->advance(); });
  }

  std::vector<Edge> edges(std::size_t chain) const override { return chains_[chain]->edges(0); }

  std::vector<std::span<std::byte>> state() override {
    std::vector<std::span<std::byte>> both = chains_[0]->state();
    std::ranges::copy(chains_[1]->state(), std::back_inserter(both));
    return both;
  }

 private:
  std::array<std::unique_ptr<Block>, 2> chains_;
};

Design paired_design(Design design) {
  design.chains_per_block = design.threads_per_block = 2;
  return design;
}

class PairedPlan final : public Plan {
 public:
  explicit PairedPlan(std::shared_ptr<const Plan> single)
      : Plan(paired_design(single->design())), single_(std::move(single)) {}

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t first_chain,
                                    const StartingGraph& start) const override {
    return std::make_unique<PairedBlock>(*single_, seed, first_chain, start);
  }

 private:
  std::shared_ptr<const Plan> single_;
};

}  // namespace

std::unique_ptr<Plan> in_pairs(std::shared_ptr<const Plan> single) {
  return std::make_unique<PairedPlan>(std::move(single));
}

}  // namespace mgmoments::samplers
