#include "mgmoments/samplers/sampler.hpp"

#include "mgmoments/samplers/controls/measure_edges.hpp"

namespace mgmoments::samplers {

void Block::measure(Tally& tally) const {
  for (std::size_t chain = 0; chain < tally.shape().chains; ++chain) {
    std::vector<Edge> graph = edges(chain);
    sort_by_row(graph, tally.model().problem);
    add_plain_terms(graph, chain, tally);
  }
}

void Block::probe(Probes& probes) const {
  for (std::size_t chain = 0; chain < probes.chains(); ++chain) probes.add(edges(chain), chain);
}

}  // namespace mgmoments::samplers
