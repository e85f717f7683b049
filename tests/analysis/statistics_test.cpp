#include "mgmoments/analysis/statistics.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "analysis/graphs.hpp"

namespace mgmoments::analysis {
namespace {

TEST(Statistics, TrianglesAndClusteringMatchALoopOverTriples) {
  // Two dense graphs, for rows of bits, and a sparse one, for lists.
  for (const auto& [nodes, pairs] : {std::pair{9, 20}, {131, 900}, {140, 350}}) {
    const Multigraph graph = *random_network(nodes, pairs, 3, 1).graph;
    PairTable<int> adjacent(nodes);
    for (const Edge& edge : graph.edges()) adjacent(edge.source, edge.target) = 1;
    double paths = 0;
    double closed = 0;
    for (int middle = 0; middle < nodes; ++middle) {
      for (int a = 0; a < nodes; ++a) {
        for (int b = 0; b < a && adjacent(a, middle) == 1; ++b) {
          paths += adjacent(b, middle);
          closed += adjacent(b, middle) * adjacent(a, b);
        }
      }
    }
    EXPECT_GT(closed, 0);
    EXPECT_EQ(3.0 * static_cast<double>(triangle_count(graph)), closed);
    EXPECT_DOUBLE_EQ(global_clustering(graph), closed / paths);
  }
}

TEST(Statistics, AssortativityMatchesHandCalculations) {
  EXPECT_DOUBLE_EQ(degree_assortativity(Multigraph(4, {{0, 1, 1}, {1, 2, 1}, {2, 3, 1}})), -0.5);
  // Degrees 1, 4, 4, 1: the ends pair as (1, 4) four times and (4, 4) six times.
  EXPECT_DOUBLE_EQ(degree_assortativity(Multigraph(4, {{0, 1, 1}, {1, 2, 3}, {2, 3, 1}})), -0.25);
  EXPECT_NEAR(degree_assortativity(Multigraph(4, {{0, 1, 999'999'999}, {2, 3, 999'999'998}})), 1,
              1e-12);
  EXPECT_TRUE(
      std::isnan(degree_assortativity(Multigraph(5, {{0, 1, 999'999'999}, {2, 3, 999'999'999}}))));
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
