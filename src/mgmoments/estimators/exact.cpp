#include "mgmoments/estimators/exact.hpp"

#include <utility>

#include "mgmoments/estimators/counting/multigraph_counter.hpp"
#include "mgmoments/estimators/counting/simple_counter.hpp"

namespace mgmoments::estimators {

std::optional<PartEstimate> count_part(const FreePart& part, Work& work) {
  return part.model.is_simple() ? count_simple_graphs(part, work) : count_multigraphs(part, work);
}

std::optional<Estimate> exact_if_cheap(const GraphSpace& space, std::int64_t steps,
                                       const Monitor& monitor) {
  const FreeParts free(space);
  Work work(steps, monitor);
  std::vector<PartEstimate> parts;
  for (const FreePart& part : free.parts()) {
    std::optional<PartEstimate> counted = count_part(part, work);
    if (!counted) return std::nullopt;
    parts.push_back(std::move(*counted));
  }
  return assemble(space, free, std::move(parts));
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
