#include "mgmoments/estimators/exact.hpp"

#include <cmath>
#include <utility>

#include "mgmoments/estimators/counting/multigraph_counter.hpp"
#include "mgmoments/estimators/counting/simple_counter.hpp"

namespace mgmoments::estimators {

std::optional<CountedPart> count_part(const FreePart& part, Work& work) {
  return part.model.is_simple() ? count_simple_graphs(part, work) : count_multigraphs(part, work);
}

std::optional<Estimate> exact_if_cheap(const GraphSpace& space, std::int64_t steps,
                                       const Monitor& monitor) {
  const FreeParts free(space);
  Work work(steps, monitor);
  Count graphs(1);
  std::vector<Moments> moments;
  std::vector<TailFunction> tails;
  for (const FreePart& part : free.parts()) {
    std::optional<CountedPart> counted = count_part(part, work);
    if (!counted) return std::nullopt;
    graphs = graphs * counted->graphs;
    moments.push_back(std::move(counted->moments));
    tails.push_back(std::move(counted->upper_tail));
  }
  Estimate estimate{free.restore(std::move(moments))};
  estimate.moments.beta = row_sums(space, estimate.moments.chi);
  estimate.law = {"exact", true, free.restore(std::move(tails))};
  estimate.indicators["log10_graphs"] = graphs.log10();
  if (std::isfinite(graphs.value())) estimate.indicators["graphs"] = graphs.value();
  return estimate;
}

Estimate exact(const GraphSpace& space, const Monitor& monitor) {
  std::optional<Estimate> estimate = exact_if_cheap(space, kLongestCount, monitor);
  if (!estimate) {
    throw TooLarge("{} nodes with {} edges have too many graphs to count: use auto, or sample",
                   space.node_count(), space.edge_count());
  }
  return std::move(*estimate);
}

}  // namespace mgmoments::estimators
