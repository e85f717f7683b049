#include "mgmoments/analysis/surprising_edges.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "analysis/graphs.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega2.hpp"

namespace mgmoments::analysis {
namespace {

Degree weight_between(const Multigraph& graph, const Edge& pair) {
  const auto found = std::ranges::find_if(graph.edges(), [&](const Edge& edge) {
    return edge.source == pair.source && edge.target == pair.target;
  });
  return found == graph.edges().end() ? 0 : found->weight;
}

TEST(SurprisingEdges, ExactScoresMatchTheListOfAllGraphs) {
  const std::vector<Multigraph> graphs = all_multigraphs({1, 2, 3, 4, 5, 7});
  const auto count = static_cast<double>(graphs.size());
  for (const std::size_t observed : {std::size_t{0}, graphs.size() / 2, graphs.size() - 1}) {
    const Network network = network_from_graph(graphs[observed]);
    const EdgeAnalysis analysis = surprising_edges(network, builtin_null(network, "auto"));
    EXPECT_TRUE(analysis.exact);
    ASSERT_EQ(analysis.edges.size(), network.graph->edges().size());
    for (const ScoredEdge& row : analysis.edges) {
      double tail = 0;
      double mean = 0;
      double square = 0;
      for (const Multigraph& graph : graphs) {
        const auto weight = static_cast<double>(weight_between(graph, row.edge));
        tail += static_cast<double>(weight >= static_cast<double>(row.edge.weight)) / count;
        mean += weight / count;
        square += weight * weight / count;
      }
      EXPECT_EQ(row.edge.weight, weight_between(*network.graph, row.edge));
      EXPECT_NEAR(row.p, tail, 1e-12);
      EXPECT_NEAR(row.z,
                  (static_cast<double>(row.edge.weight) - mean) / std::sqrt(square - mean * mean),
                  1e-10);
    }
  }
}

TEST(SurprisingEdges, QValuesFollowTheStepUpRuleOverAllPairs) {
  std::vector<Edge> edges = random_network(60, 150, 2, 5).graph->edges();
  for (NodeId node = 0; node < 8; ++node) edges.push_back({2 * node, 2 * node + 1, 8 + 6 * node});
  const Network network = network_from_graph(Multigraph(60, edges));
  const EdgeAnalysis analysis = surprising_edges(network, builtin_null(network, "omega1"));
  EXPECT_TRUE(std::ranges::is_sorted(analysis.edges, {}, &ScoredEdge::p));
  std::vector<double> p(60 * 59 / 2, 1);
  std::ranges::transform(analysis.edges, p.begin(), &ScoredEdge::p);
  for (const double rate : {1e-3, 0.05, 0.5, 0.99}) {
    std::size_t rejected = p.size();
    while (rejected > 0 && p[rejected - 1] > rate * static_cast<double>(rejected) / 1770)
      --rejected;
    EXPECT_GT(rejected, 0U);
    EXPECT_EQ(surprising_edges(network, builtin_null(network, "omega1"), {rate}).discoveries,
              rejected);
  }
}

TEST(SurprisingEdges, TailsAreCountedWhereThatIsCheapWhateverTheNull) {
  const Network network = random_network(7, 12, 2, 1);
  const EdgeAnalysis counted = surprising_edges(network, builtin_null(network, "exact"));
  const EdgeAnalysis analysis = surprising_edges(network, builtin_null(network, "omega1"));
  EXPECT_EQ(analysis.tails(), "exact");
  EXPECT_TRUE(
      std::ranges::equal(analysis.edges, counted.edges, {}, &ScoredEdge::p, &ScoredEdge::p));
}

TEST(SurprisingEdges, ApproximateTailsNeverOverstateSignificanceSlow) {
  // At the larger end of what exact can count: near stars, heavy, even and sparse.
  std::vector<Degree> sparse(300, 3);
  sparse[0] = sparse[1] = 9;
  for (const std::vector<Degree>& sequence : {std::vector<Degree>{8, 10, 14, 36, 39, 47, 122},
                                              {23, 27, 28, 30, 39, 42, 47, 52, 256},
                                              std::vector<Degree>(5, 60),
                                              std::vector<Degree>(10, 12),
                                              sparse}) {
    const GraphSpace space(sequence);
    const estimators::EntryTails exact = *estimators::exact(space).law;
    const estimators::EntryTails law = *estimators::omega2(space).law;
    double least_ratio = 1;
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      for (Degree weight = 1; exact.upper_tail(a, b, weight) > 0; ++weight) {
        least_ratio =
            std::min(least_ratio, law.upper_tail(a, b, weight) / exact.upper_tail(a, b, weight));
      }
    });
    EXPECT_GT(least_ratio, 1 - 1e-9) << "with largest degree " << space.max_degree();
  }
}

TEST(SurprisingEdges, RefusesANullWithNoLawAndBareDegrees) {
  const Network network = random_network(6, 9, 2, 1);
  EXPECT_THROW(surprising_edges(network, builtin_null(network, "omega0")), InputError);
  EXPECT_THROW(surprising_edges(network_from_degrees(network.space.degrees()),
                                builtin_null(network, "omega1")),
               InputError);
}

TEST(SurprisingEdges, TheOnlyGraphHoldsNoSurprise) {
  const Network star = network_from_graph(Multigraph(4, {{0, 1, 40}, {0, 2, 1}, {0, 3, 2}}));
  for (const char* name : {"auto", "omega1", "omega2"}) {
    for (const ScoredEdge& row : surprising_edges(star, builtin_null(star, name)).edges) {
      EXPECT_EQ(row.p, 1) << name;
      EXPECT_TRUE(std::isnan(row.z)) << name;
    }
  }
}

}  // namespace
}  // namespace mgmoments::analysis
