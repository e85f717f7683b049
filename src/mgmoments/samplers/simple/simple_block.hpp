#pragma once

#include <vector>

#include "mgmoments/samplers/controls/simple_terms.hpp"
#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// One chain of simple graphs, measured with their control.
class SimpleBlock : public Block {
 public:
  void measure(Tally& tally) const final { add_simple_terms(edges(0), 0, tally); }
};

/// For a Chain that is made from a Layout, which all share, its random stream and its start.
template <typename Chain, typename Layout>
class SimplePlan final : public Plan {
 public:
  SimplePlan(const Problem& problem, double chain_bytes)
      : Plan({.measuring = {.controls = true}, .chain_bytes = chain_bytes}), layout_(problem) {}

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t chain,
                                    const StartingGraph& start) const override {
    return std::make_unique<Chain>(layout_, RandomStream(seed, chain, Purpose::kMoves),
                                   start(chain));
  }

 private:
  Layout layout_;
};

/// The first nodes of the triples that form a directed triangle in every graph. Swaps can reverse
/// any other, but never those (Berger and Müller-Hannemann, 2010). Each is a class of its own.
std::vector<NodeId> lasting_triangles(const Problem& problem);

}  // namespace mgmoments::samplers
