#include "mgmoments/analysis/statistics.hpp"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <set>

#include "analysis/graphs.hpp"

namespace mgmoments::analysis {
namespace {

Statistics statistics_named(const Network& network, const StatisticChoices& choices) {
  return builtin_statistics(
      network.space, [&] { return builtin_null(network, "omega0"); }, choices);
}

double value_of(const std::string& name, const Network& network) {
  return statistics_named(network, {{name}, {}}).at(name).compute(*network.graph);
}

TEST(Statistics, TrianglesAndClusteringMatchALoopOverTriplesSlow) {
  // Rows of one word, of three and of whole vectors, and then lists.
  for (const auto& [nodes, pairs] : {std::pair{9, 20}, {131, 900}, {330, 900}, {330, 500}}) {
    for (const Shape shape : {Shape::kUndirected, Shape::kDirected}) {
      const Network network =
          random_network({shape, Law::kMultigraph, Loops::kKeep}, nodes, 0, pairs, 1);
      PairTable<double> weight(nodes);
      for (const Edge& edge : network.graph->edges()) {
        if (edge.source == edge.target) continue;
        weight(edge.source, edge.target) += static_cast<double>(edge.weight);
      }
      std::array<double, 2> paths{};
      std::array<double, 2> closed{};
      for (int middle = 0; middle < nodes; ++middle) {
        for (int a = 0; a < nodes; ++a) {
          for (int b = 0; b < a && weight(a, middle) > 0; ++b) {
            const double both = weight(a, middle) * weight(b, middle);
            paths = {paths[0] + (both > 0 ? 1 : 0), paths[1] + both};
            closed = {closed[0] + (both * weight(a, b) > 0 ? 1 : 0),
                      closed[1] + both * weight(a, b)};
          }
        }
      }
      EXPECT_GT(closed[0], 0);
      EXPECT_EQ(3 * value_of("triangles", network), closed[0]);
      EXPECT_DOUBLE_EQ(value_of("clustering", network), closed[0] / paths[0]);
      EXPECT_DOUBLE_EQ(value_of("weighted_clustering", network), closed[1] / paths[1]);
    }
  }
}

/// The sums over the pairs of some rows of a matrix that the three statistics are means of.
struct PairSums {
  double pairs = 0;
  double squares = 0;
  double checkerboards = 0;
  double nested = 0;
};

PairSums sums_over_pairs(const std::vector<std::set<NodeId>>& lines) {
  PairSums sums;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const auto shared = static_cast<double>(
          std::ranges::count_if(lines[i], [&](NodeId other) { return lines[j].contains(other); }));
      const auto first = static_cast<double>(lines[i].size());
      const auto second = static_cast<double>(lines[j].size());
      sums.pairs += 1;
      sums.squares += shared * shared;
      sums.checkerboards += (first - shared) * (second - shared);
      if (first != second && shared > 0) sums.nested += shared / std::min(first, second);
    }
  }
  return sums;
}

TEST(Statistics, CooccurrenceMatchesALoopOverPairsSlow) {
  // Bits by rows, short and long; bits by columns; and lists.
  for (const auto& [rows, columns, pairs] :
       {std::array<std::size_t, 3>{9, 14, 70}, {12, 300, 500}, {100, 7, 200}, {250, 250, 400}}) {
    for (const Law law : {Law::kSimple, Law::kMultigraph}) {
      const Network network =
          random_network({Shape::kBipartite, law}, rows + columns, rows, pairs, 1);
      std::vector<std::set<NodeId>> of_rows(rows);
      std::vector<std::set<NodeId>> of_columns(columns);
      for (const Edge& edge : network.graph->edges()) {
        of_rows[edge.source].insert(edge.target);
        of_columns[edge.target - rows].insert(edge.source);
      }
      const PairSums sums = sums_over_pairs(of_rows);
      const PairSums across = sums_over_pairs(of_columns);
      EXPECT_DOUBLE_EQ(value_of("s_squared", network), sums.squares / sums.pairs);
      EXPECT_DOUBLE_EQ(value_of("c_score", network), sums.checkerboards / sums.pairs);
      EXPECT_NEAR(value_of("nodf", network),
                  100 * (sums.nested + across.nested) / (sums.pairs + across.pairs), 1e-10);
    }
  }
}

TEST(Statistics, AssortativityMatchesHandCalculations) {
  const auto of = [](std::size_t nodes, const std::vector<Edge>& edges) {
    return value_of("assortativity", network_from_graph(Multigraph(nodes, edges)));
  };
  EXPECT_DOUBLE_EQ(of(4, {{0, 1, 1}, {1, 2, 1}, {2, 3, 1}}), -0.5);
  // Degrees 1, 4, 4, 1: the ends pair as (1, 4) four times and (4, 4) six times.
  EXPECT_DOUBLE_EQ(of(4, {{0, 1, 1}, {1, 2, 3}, {2, 3, 1}}), -0.25);
  EXPECT_NEAR(of(4, {{0, 1, 999'999'999}, {2, 3, 999'999'998}}), 1, 1e-12);
  EXPECT_TRUE(std::isnan(of(5, {{0, 1, 999'999'999}, {2, 3, 999'999'999}})));
}

TEST(Statistics, EachModelHasItsOwnDefaultTable) {
  const auto names = [](const Model& model, const StatisticChoices& choices = {}) {
    const Network network = random_network(model, 9, 4, 15, 1);
    return fmt::format("{}", fmt::join(statistics_named(network, choices).names(), " "));
  };
  EXPECT_EQ(names(kSimpleGraphs), "assortativity triangles clustering modularity");
  EXPECT_EQ(names({.law = Law::kStubs, .loops = Loops::kKeep}),
            "assortativity weighted_clustering loops distinct_edges max_weight modularity");
  EXPECT_EQ(names({Shape::kDirected, Law::kSimple}),
            "assortativity reciprocity triad_census modularity");
  EXPECT_EQ(names({Shape::kBipartite, Law::kSimple}),
            "assortativity c_score s_squared nodf modularity");
  EXPECT_EQ(names({Shape::kBipartite}),
            "assortativity chi_squared distinct_edges max_weight modularity");

  EXPECT_THROW(names(kSimpleGraphs, {{"nodf"}, {}}), InputError);
  StatisticChoices choices{{"max_weight", "triangles"}, {}};
  EXPECT_THROW(names(kSimpleGraphs, choices), InputError);
  choices.compared = {Law::kSimple, Law::kStubs};
  EXPECT_EQ(names(kSimpleGraphs, choices), "triangles");
}

TEST(Statistics, ALargeNetworkIsSearchedOnlyOnRequest) {
  const Network network = network_from_graph(Multigraph(50'001, {{0, 1, 1}, {2, 3, 2}}));
  const Statistics usual = statistics_named(network, {});
  EXPECT_FALSE(usual.contains("modularity"));
  EXPECT_THAT(usual.entries()[0].note, testing::HasSubstr("--statistic modularity"));
  EXPECT_TRUE(statistics_named(network, {{"modularity"}, {}}).contains("modularity"));
}

TEST(Statistics, TheNullIsOnlyComputedForAModularity) {
  const Network network = random_network(10, 20, 2, 1);
  int calls = 0;
  const auto null = [&] {
    ++calls;
    return builtin_null(network, "omega1");
  };
  EXPECT_THAT(builtin_statistics(network.space, null, {{"max_weight", "triangles"}, {}}).names(),
              testing::ElementsAre("max_weight", "triangles"));
  EXPECT_EQ(calls, 0);
  EXPECT_THAT(builtin_statistics(network.space, null, {{"triangles"}, Partition(10)}).names(),
              testing::ElementsAre("triangles", "partition_modularity"));
  EXPECT_EQ(calls, 1);
  EXPECT_THROW(builtin_statistics(network.space, null, {{"girth"}, {}}), InputError);
  EXPECT_THROW(builtin_statistics(network.space, null, {{"partition_modularity"}, {}}), InputError);
}

}  // namespace
}  // namespace mgmoments::analysis
