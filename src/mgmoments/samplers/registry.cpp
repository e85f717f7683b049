#include "mgmoments/samplers/registry.hpp"

#include <limits>

#include "mgmoments/samplers/lanes/lanes.hpp"
#include "mgmoments/samplers/listed/deal.hpp"
#include "mgmoments/samplers/listed/layers.hpp"
#include "mgmoments/samplers/simple/curveball.hpp"
#include "mgmoments/samplers/simple/rewire.hpp"
#include "mgmoments/samplers/sparse/sparse.hpp"
#include "mgmoments/samplers/swap/swap.hpp"
#include "mgmoments/samplers/table/table.hpp"

namespace mgmoments::samplers {

Registry builtin_samplers() {
  Registry registry("sampler");
  registry.add(swap_sampler());
  registry.add(lanes_sampler());
  registry.add(sparse_sampler());
  registry.add(rewire_sampler());
  registry.add(curveball_sampler());
  registry.add(deal_sampler());
  registry.add(table_sampler());
  registry.add(layers_sampler());
  return registry;
}

const Sampler& choose_sampler(const Registry& registry, std::string_view name,
                              const Problem& problem) {
  const Model& model = problem.space.model();
  if (name != kAutoSampler) {
    const Sampler& named = registry.at(name);
    if (named.supports(model)) return named;
    throw InputError("the sampler {} cannot draw a {}", name, model.words());
  }
  const Sampler* cheapest = nullptr;
  double least_cost = std::numeric_limits<double>::infinity();
  for (const Sampler& sampler : registry.entries()) {
    if (!sampler.cost || !sampler.supports(model)) continue;
    if (const double cost = sampler.cost(problem); cost < least_cost) {
      cheapest = &sampler;
      least_cost = cost;
    }
  }
  if (cheapest == nullptr) {
    throw InputError("{} nodes and {} edges are too many for every sampler", problem.node_count(),
                     problem.space.edge_count());
  }
  return *cheapest;
}

}  // namespace mgmoments::samplers
