#include "mgmoments/samplers/sampler.hpp"

#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/controls/measure_edges.hpp"

namespace mgmoments::samplers {

void Block::measure(Tally& tally) const {
  std::vector<std::vector<Edge>> graphs(tally.shape().chains);
  share_out(graphs.size(), [&](std::size_t chain) {
    graphs[chain] = edges(chain);
    sort_by_row(graphs[chain], tally.model().problem);
  });
  for (std::size_t chain = 0; chain < graphs.size(); ++chain)
    add_plain_terms(graphs[chain], chain, tally);
}

void Block::probe(Probes& probes) const {
  share_out(probes.chains(), [&](std::size_t chain) { probes.add(edges(chain), chain); });
}

}  // namespace mgmoments::samplers
