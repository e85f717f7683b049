#pragma once

#include "mgmoments/samplers/controls/simple_terms.hpp"
#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// One chain of simple graphs, measured with their control.
class SimpleBlock : public Block {
 public:
  void measure(Tally& tally) const final { add_simple_terms(edges(0), 0, tally); }
};

template <typename Chain>
std::unique_ptr<Plan> plan_simple(const Problem& problem, double chain_bytes) {
  return std::make_unique<SingleChainPlan<Chain>>(
      problem, Design{.measuring = {.controls = true}, .chain_bytes = chain_bytes});
}

}  // namespace mgmoments::samplers
