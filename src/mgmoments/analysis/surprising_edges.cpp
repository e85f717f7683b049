#include "mgmoments/analysis/surprising_edges.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <limits>
#include <span>
#include <tuple>

#include "mgmoments/analysis/monitored.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega2.hpp"

namespace mgmoments::analysis {
namespace {

constexpr std::size_t kKindsPerTask = 1024;

/// Edges with the same weight between the same degree classes get the same scores.
struct EdgeKind {
  ScoredEdge scores;
  std::size_t begin = 0;  ///< in the edges sorted by kind
  std::size_t end = 0;
};

struct KeyedEdge {
  std::uint64_t key = 0;  ///< the pair of classes above, the weight below
  std::size_t index = 0;

  auto operator<=>(const KeyedEdge&) const = default;
};

std::vector<KeyedEdge> sorted_by_kind(const Multigraph& graph, const GraphSpace& space) {
  std::vector<KeyedEdge> keyed;
  keyed.reserve(graph.edges().size());
  const PairLayout layout = space.pairs().layout();
  for (const Edge& edge : graph.edges()) {
    const auto [a, b] = space.cell_of(edge.source, edge.target);
    const std::uint64_t classes = layout.index(a, b);
    keyed.push_back(
        {classes * (kMaxDegree + 1) + static_cast<std::uint64_t>(edge.weight), keyed.size()});
  }
  std::ranges::sort(keyed);
  return keyed;
}

estimators::EntryTails tails_for(const GraphSpace& space, const NullModel& null,
                                 const Monitor& monitor) {
  const estimators::Estimate& estimate = null.estimate;
  if (estimate.moments.sigma.empty() && !estimate.law) {
    throw InputError(
        "the null {} has only means, and no law for an edge's weight: use auto, omega1, omega2, "
        "exact or a sampled file",
        null.name);
  }
  if (estimate.law && estimate.law->exact) return *estimate.law;
  // A file holds the moments of a count, but not its tails.
  const bool was_counted = estimators::method_has(null.method, &estimators::Estimator::is_exact);
  const std::int64_t steps = was_counted ? estimators::kLongestCount : estimators::kCheapCount;
  if (const auto counted = estimators::exact_if_cheap(space, steps, monitor)) return *counted->law;
  if (estimate.law) return *estimate.law;
  if (space.model().is_simple() && !estimate.bounds.chi.empty()) {
    return {"Bernoulli", false,
            estimators::presence_tails(estimate.moments.chi, estimate.bounds.chi)};
  }
  return *estimators::omega2(space, monitor).law;
}

ScoredEdge scored(const Edge& edge, const GraphSpace& space, const Moments& moments,
                  const estimators::EntryTails& law) {
  const auto [a, b] = space.cell_of(edge.source, edge.target);
  constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();
  const double omega = moments.omega(a, b);
  const double sigma = moments.sigma.empty() ? kUndefined : moments.sigma(a, b);
  const double z = sigma > 0 ? (static_cast<double>(edge.weight) - omega) / sigma : kUndefined;
  return {edge, omega, sigma, z, law.upper_tail(a, b, edge.weight)};
}

}  // namespace

EdgeAnalysis surprising_edges(const Network& network, const NullModel& null,
                              const EdgeOptions& options, const Monitor& monitor) {
  const Multigraph& graph = observed_graph(network);
  const double rate = options.false_discovery_rate;
  check_false_discovery_rate(rate);
  const estimators::EntryTails law = tails_for(network.space, null, monitor);

  const std::vector<KeyedEdge> keyed = sorted_by_kind(graph, network.space);
  std::vector<EdgeKind> kinds;
  for (std::size_t at = 0; at < keyed.size(); ++at) {
    if (at == 0 || keyed[at].key != keyed[at - 1].key) kinds.push_back({{}, at, at});
    ++kinds.back().end;
  }
  monitored_for((kinds.size() + kKindsPerTask - 1) / kKindsPerTask, options.threads, "tails",
                monitor, [&](std::size_t task) {
                  const auto rest = std::span(kinds).subspan(task * kKindsPerTask);
                  for (EdgeKind& kind : rest.first(std::min(kKindsPerTask, rest.size()))) {
                    kind.scores = scored(graph.edges()[keyed[kind.begin].index], network.space,
                                         null.estimate.moments, law);
                  }
                });
  std::ranges::sort(kinds, {}, [](const EdgeKind& kind) {
    return std::tuple(kind.scores.p, std::isnan(kind.scores.z) ? 0 : -kind.scores.z, kind.begin);
  });

  const ClassPairs pairs = network.space.pairs();
  std::uint64_t node_pairs = 0;
  pairs.for_each([&](std::size_t a, std::size_t b) { node_pairs += pairs.count(a, b); });
  EdgeAnalysis analysis{.null = null.name,
                        .law = law.name,
                        .exact = law.exact,
                        .node_pairs = node_pairs,
                        .false_discovery_rate = rate,
                        .edges = {},
                        .notes = null.estimate.notes};
  std::vector<EqualTests> tests;
  tests.reserve(kinds.size());
  for (EdgeKind& kind : kinds)
    tests.push_back({kind.scores.p, kind.end - kind.begin, &kind.scores.q});
  set_q_values(tests, node_pairs);
  analysis.edges.reserve(keyed.size());
  for (const EdgeKind& kind : kinds) {
    for (std::size_t at = kind.begin; at < kind.end; ++at) {
      analysis.edges.emplace_back(kind.scores).edge = graph.edges()[keyed[at].index];
    }
  }
  analysis.discoveries =
      std::ranges::count_if(analysis.edges, [&](const ScoredEdge& row) { return row.q <= rate; });
  if (options.only_discoveries) analysis.edges.resize(analysis.discoveries);
  return analysis;
}

}  // namespace mgmoments::analysis
