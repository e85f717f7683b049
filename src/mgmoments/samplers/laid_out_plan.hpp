#pragma once

#include <memory>

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// For Blocks that are made from a Layout of the problem, which they share, and from make_block()'s
/// own arguments.
template <typename Chains, typename Layout>
class LaidOutPlan final : public Plan {
 public:
  LaidOutPlan(const Problem& problem, const Design& design) : Plan(design), layout_(problem) {}

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t first_chain,
                                    const StartingGraph& start) const override {
    return std::make_unique<Chains>(layout_, seed, first_chain, start);
  }

 private:
  Layout layout_;
};

}  // namespace mgmoments::samplers
