#include "mgmoments/estimators/exact.hpp"

#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "mgmoments/estimators/counting/graph_counter.hpp"
#include "mgmoments/estimators/reduction.hpp"

namespace mgmoments::estimators {
namespace {

constexpr std::int64_t kCheapWork = 500'000;
constexpr std::int64_t kMostWork = 25'000'000;

// Moments, law and count for what a Reduction leaves.
struct FreePart {
  Count graphs{1};
  Moments moments;
  decltype(EntryTails::upper_tail) upper_tail;
};

// Four nodes without forced edges have equal degrees, and a row is any way to share one out.
FreePart four_free_nodes(Degree degree) {
  const auto d = static_cast<double>(degree);
  const auto tail = [degree](std::size_t, std::size_t, Degree weight) {
    return four_node_graphs(degree - weight) / four_node_graphs(degree);
  };
  return {Count(four_node_graphs(degree)),
          {ClassMatrix(1, d / 3),
           ClassMatrix(1, d / (d + 2)),
           ClassMatrix(1, std::sqrt(d * (d + 3) / 18)),
           {}},
          tail};
}

double sigma_from_tails(const std::vector<double>& tails, double mean) {
  double variance = 0;
  double at_least = 1;
  for (std::size_t weight = 0; weight <= tails.size(); ++weight) {
    const double above = weight < tails.size() ? tails[weight] : 0;
    const double deviation = static_cast<double>(weight) - mean;
    variance += (at_least - above) * deviation * deviation;
    at_least = above;
  }
  return std::sqrt(variance);
}

std::optional<FreePart> count_free_part(Classes classes, std::int64_t max_work) {
  if (classes.empty()) return FreePart{};
  if (node_count(classes) == 4) return four_free_nodes(classes[0].degree);
  std::optional<CountedGraphs> counted = count_graphs(classes, max_work);
  if (!counted) return std::nullopt;

  const auto& tails = counted->tails;
  Moments moments;
  moments.omega = tabulate(classes, [&](std::size_t a, std::size_t b) {
    return std::accumulate(tails(a, b).rbegin(), tails(a, b).rend(), 0.0);
  });
  moments.chi = tabulate(classes, [&](std::size_t a, std::size_t b) { return tails(a, b).at(0); });
  moments.sigma = tabulate(classes, [&](std::size_t a, std::size_t b) {
    return sigma_from_tails(tails(a, b), moments.omega(a, b));
  });
  const auto shared = std::make_shared<const CountedGraphs>(std::move(*counted));
  return FreePart{shared->graphs, std::move(moments),
                  [shared](std::size_t a, std::size_t b, Degree weight) {
                    const std::vector<double>& tail = shared->tails(a, b);
                    const auto index = static_cast<std::size_t>(weight - 1);
                    return index < tail.size() ? tail[index] : 0.0;
                  }};
}

std::optional<Estimate> exact_within(const GraphSpace& space, std::int64_t max_work) {
  const Reduction reduction(space, Reduction::Remove::kForcedEdgesToo);
  std::optional<FreePart> part = count_free_part(reduction.classes(), max_work);
  if (!part) return std::nullopt;

  Estimate estimate{reduction.restore(std::move(part->moments))};
  estimate.moments.beta = row_sums(space, estimate.moments.chi);
  estimate.law = reduction.restore(EntryTails{"exact", true, std::move(part->upper_tail)});
  estimate.indicators["log10_graphs"] = part->graphs.log10();
  if (std::isfinite(part->graphs.value())) estimate.indicators["graphs"] = part->graphs.value();
  return estimate;
}

}  // namespace

Estimate exact(const GraphSpace& space) {
  std::optional<Estimate> estimate = exact_within(space, kMostWork);
  if (!estimate) {
    throw TooLarge("{} nodes with {} edges have too many graphs to count: use omega2, or sample",
                   space.node_count(), space.edge_count());
  }
  return std::move(*estimate);
}

std::optional<Estimate> exact_if_cheap(const GraphSpace& space) {
  return exact_within(space, kCheapWork);
}

}  // namespace mgmoments::estimators
