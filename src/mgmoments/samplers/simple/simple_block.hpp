#pragma once

#include <vector>

#include "mgmoments/samplers/controls/simple_terms.hpp"
#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// Chains of simple graphs, measured with their control.
class SimpleBlock : public Block {
 public:
  void measure(Tally& tally) const final {
    add_simple_terms([this](std::size_t chain) { return edges(chain); }, tally);
  }
};

/// The first nodes of the triples that form a directed triangle in every graph. Swaps can reverse
/// any other, but never those (Berger and Müller-Hannemann, 2010). Each is a class of its own.
std::vector<NodeId> lasting_triangles(const Problem& problem);

}  // namespace mgmoments::samplers
