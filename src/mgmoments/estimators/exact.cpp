#include "mgmoments/estimators/exact.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mgmoments/estimators/counting/multigraph_counter.hpp"
#include "mgmoments/estimators/counting/node_counter.hpp"
#include "mgmoments/estimators/counting/table_counter.hpp"
#include "mgmoments/estimators/stubs/closed_form.hpp"

namespace mgmoments::estimators {
namespace {

constexpr std::size_t kMostNodesListed = 100;

// A 2 x 2 table, or three directed nodes: the free entries form one cycle.
bool is_one_cycle(const FreePart& part) {
  return std::ranges::max(part.ends_in(FreePart::Cell::kFree)) == 2;
}

// Without forced edges its degrees are equal, and each entry is uniform.
PartEstimate uniform_entries(const FreePart& part) {
  const auto d = static_cast<double>(part.classes[0].degree);
  const auto all = [&](double value) {
    return part.pairs().tabulate(
        [&](std::size_t a, std::size_t b) { return part.is_free(a, b) ? value : 0; });
  };
  return {{all(d / 2), all(d / (d + 1)), all(std::sqrt(d * (d + 2) / 12)), {}},
          [d](std::size_t, std::size_t, Degree weight) {
            return (d + 1 - static_cast<double>(weight)) / (d + 1);
          },
          true,
          Count(d + 1)};
}

}  // namespace

std::optional<PartEstimate> count_part(const FreePart& part, Work& work) {
  if (has_closed_form(part)) return closed_form(part, work.monitor());
  if (part.model == kMultigraphs) return count_multigraphs(part, work);
  if (part.model.law == Law::kMultigraph && part.has_sides()) {
    if (is_one_cycle(part)) return uniform_entries(part);
    if (auto counted = part.twins.empty() ? count_tables(part, work) : std::nullopt) return counted;
  }
  return count_by_nodes(part, work);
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
  if (Model uniform = space.model(); uniform.is_stubs() && space.node_count() <= kMostNodesListed) {
    uniform.law = Law::kMultigraph;
    const GraphSpace same(space.row_degrees(), space.column_degrees(), uniform);
    if (auto counted = exact_if_cheap(same, kCheapCount, monitor)) {
      estimate->indicators = std::move(counted->indicators);
    }
  }
  return std::move(*estimate);
}

}  // namespace mgmoments::estimators
