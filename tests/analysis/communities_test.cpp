#include "mgmoments/analysis/communities.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <numeric>

#include "analysis/graphs.hpp"
#include "mgmoments/analysis/class_operator.hpp"
#include "mgmoments/analysis/communities/search_graph.hpp"
#include "mgmoments/analysis/communities/spectral.hpp"
#include "mgmoments/analysis/planted.hpp"
#include "mgmoments/estimators/omega1.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::analysis {
namespace {

/// W - null, cell by cell, with both directions added up.
DenseMatrix dense_residual(const Network& network, std::string_view name) {
  const GraphSpace& space = network.space;
  const bool is_undirected = space.model().is_undirected();
  const ClassMatrix omega = builtin_null(network, name).estimate.moments.omega;
  const std::vector<Degree> rows = space.row_degrees();
  const std::vector<Degree> columns = space.column_degrees();
  DenseMatrix residual(space.node_count(), std::vector<double>(space.node_count()));
  const auto add = [&](std::size_t i, std::size_t j, double weight) {
    residual[i][j] += weight;
    residual[j][i] += weight;
  };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = is_undirected ? i : space.first_column(); j < residual.size(); ++j) {
      const auto [a, b] = space.cell_of(i, j);
      if (name == "omega0") {
        const auto total = static_cast<double>(space.edge_count());
        const auto product = static_cast<double>(rows[i] * columns[j - space.first_column()]);
        add(i, j, -product / total / (!is_undirected ? 1 : i == j ? 4 : 2));
      } else if (space.has_pair(i, j)) {
        add(i, j, -omega(a, b));
      }
    }
  }
  for (const Edge& edge : network.graph->edges()) {
    add(edge.source, edge.target, static_cast<double>(edge.weight));
  }
  return residual;
}

double dense_modularity(const DenseMatrix& residual, const Network& network,
                        const Partition& partition) {
  double sum = 0;
  for (std::size_t i = 0; i < residual.size(); ++i) {
    for (std::size_t j = 0; j < residual.size(); ++j) {
      if (partition[i] == partition[j]) sum += residual[i][j];
    }
  }
  return sum / static_cast<double>(network.space.degree_sum());
}

/// The best Q with each number of groups, over every partition.
std::vector<double> best_by_enumeration(const Network& network, std::string_view name) {
  const DenseMatrix residual = dense_residual(network, name);
  std::vector<double> best(residual.size() + 1, -1);
  Partition partition(residual.size());
  const std::function<void(std::size_t, GroupId)> assign = [&](std::size_t node, GroupId used) {
    if (node == partition.size()) {
      best[used] = std::max(best[used], dense_modularity(residual, network, partition));
      return;
    }
    for (GroupId group = 0; group <= used; ++group) {
      partition[node] = group;
      assign(node + 1, std::max(used, group + 1));
    }
  };
  assign(0, 0);
  return best;
}

Network disjoint_cliques(NodeId cliques, NodeId size) {
  std::vector<Edge> edges;
  for (NodeId i = 0; i < cliques * size; ++i) {
    for (NodeId j = i / size * size; j < i; ++j) edges.push_back({j, i, 1});
  }
  return network_from_graph(Multigraph(std::size_t{cliques} * size, edges));
}

SearchOptions search_options(std::optional<std::uint64_t> groups, bool refine = true) {
  return {groups, refine, std::nullopt, 1, 1};
}

TEST(Modularity, ScoreAndProductMatchTheDenseMatrix) {
  for (std::uint64_t seed = 0; seed < kModels.size(); ++seed) {
    SCOPED_TRACE(kModels[seed].words());
    const Network network = random_network(kModels[seed], 20, 8, 40, seed);
    RandomStream random(seed, 1, Purpose::kTest);
    for (const char* name : {"omega0", "omega1"}) {
      const ModularityNull null = builtin_modularity(network, name);
      const DenseMatrix residual = dense_residual(network, name);
      Partition partition(20);
      for (GroupId& group : partition) group = static_cast<GroupId>(random.below(1 + seed));
      EXPECT_NEAR(null.modularity(*network.graph, partition),
                  dense_modularity(residual, network, partition), 1e-13);

      std::vector<double> x(20);
      std::vector<double> y(20);
      for (double& value : x) value = static_cast<double>(random.below(200)) - 100;
      null.apply_residual(*network.graph, x, y);
      for (std::size_t i = 0; i < 20; ++i) {
        EXPECT_NEAR(y[i], std::inner_product(x.begin(), x.end(), residual[i].begin(), 0.0), 1e-10);
      }
    }
  }
}

TEST(Modularity, SearchFindsTheBestPartitionUnderEveryModelSlow) {
  for (const Model& model : kModels) {
    const Network network = random_network(model, 7, 3, 10, 2);
    for (const char* name : {"omega0", "omega1"}) {
      const Communities found = find_communities(*network.graph, builtin_modularity(network, name),
                                                 search_options(std::nullopt));
      EXPECT_NEAR(found.best.modularity, std::ranges::max(best_by_enumeration(network, name)), 1e-9)
          << model.words() << ", " << name;
    }
  }
}

TEST(ClassOperator, ProductsMatchTheCellsOfEveryModel) {
  for (const Model& model : kModels) {
    const GraphSpace space = random_network(model, 12, 5, 25, 1).space;
    const ClassMatrix values = space.pairs().tabulate(
        [](std::size_t a, std::size_t b) { return static_cast<double>(1 + 20 * a + b); });
    const ClassOperator matrix(space, values);
    std::vector<double> row(matrix.columns());
    std::vector<double> column(matrix.rows());
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
      for (std::size_t j = 0; j < matrix.columns(); ++j) {
        std::vector<double> left(matrix.rows());
        std::vector<double> right(matrix.columns());
        left[i] = right[j] = 1;
        matrix.apply_transposed(left, row);
        matrix.apply(right, column);
        const auto [a, b] = space.cell_of(i, space.first_column() + j);
        const double cell = space.has_pair(i, space.first_column() + j) ? values(a, b) : 0;
        ASSERT_EQ(row[j], cell) << model.words();
        ASSERT_EQ(column[i], cell) << model.words();
      }
    }
  }
}

TEST(ClassOperator, RowsOfOmegaSumToTheDegreesOfALargeSequence) {
  const GraphSpace space = test::real_sequence("threads-ask-ubuntu");
  std::vector<double> sums(space.node_count(), 1);
  ClassOperator(space, estimators::omega1(space).omega).apply(sums, sums);
  double worst = 0;
  for (std::size_t node = 0; node < sums.size(); ++node) {
    worst = std::max(worst, std::abs(sums[node] / static_cast<double>(space.degrees()[node]) - 1));
  }
  EXPECT_LT(worst, 1e-9);
}

TEST(NullFactors, ReproduceTheNullsOfRealSequences) {
  for (const GraphSpace& space :
       {test::real_sequence("high-school-subset"), test::real_sequence("NDC-classes"),
        test::real_sequence("threads-ask-ubuntu"), test::real_margins("macaque", Law::kSimple),
        test::real_margins("senate108", Law::kSimple),
        test::real_margins("enron", Law::kStubs, Loops::kKeep)}) {
    const ModularityNull null(space, estimators::omega1(space).omega);
    const ClassPairs pairs(space.classes());
    const NullFactors factors = factor_null(null);
    double error = 0;
    for (std::size_t a = 0; a < space.class_count(); ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        double value = 0;
        for (std::size_t l = 0; l < factors.rank(); ++l) {
          value += factors.signs[l] * factors.by_class[a * factors.rank() + l] *
                   factors.by_class[b * factors.rank() + l];
        }
        error += static_cast<double>(pairs.count(a, b)) * std::abs(value - null.omega()(a, b));
      }
    }
    // This share of the edges bounds the error in the Q of any partition.
    EXPECT_LT(error / static_cast<double>(space.edge_count()), 1e-4) << space.node_count();
  }
}

TEST(SpectralMethod, NodeVectorsAreScaledEigenvectors) {
  for (const std::uint64_t nodes : {40, 150}) {  // solved densely, and by Lanczos
    const Network network = planted_partition({.nodes = nodes, .groups = 4}).network;
    const DenseMatrix residual = dense_residual(network, "omega1");
    const Embedding vectors =
        node_vectors(*network.graph, builtin_modularity(network, "omega1"), 6, {});
    ASSERT_EQ(vectors.dimensions, 6U);
    std::vector<double> eigenvalues;
    for (std::size_t l = 0; l < 6; ++l) {
      std::vector<double> x(nodes);
      for (std::size_t i = 0; i < nodes; ++i) x[i] = vectors.row(i)[l];
      eigenvalues.push_back(std::inner_product(x.begin(), x.end(), x.begin(), 0.0));
      for (std::size_t i = 0; i < nodes; ++i) {
        EXPECT_NEAR(std::inner_product(x.begin(), x.end(), residual[i].begin(), 0.0),
                    eigenvalues[l] * x[i], 1e-3 * std::pow(eigenvalues[l], 1.5));
      }
    }
    EXPECT_TRUE(std::is_sorted(eigenvalues.rbegin(), eigenvalues.rend()));
  }
}

TEST(SpectralMethod, EndsWhereNoNodePrefersAnotherGroup) {
  const Network network = random_network(60, 300, 3, 1);
  const Embedding vectors =
      node_vectors(*network.graph, builtin_modularity(network, "omega1"), 20, {});
  RandomStream random(1, 0, Purpose::kTest);
  const Partition partition = spectral_start(vectors, connected_nodes(network.space), 10, random);
  ASSERT_EQ(partition.size(), 60U);
  for (std::size_t i = 0; i < 60; ++i) {
    if (group_sizes(partition)[partition[i]] == 1) continue;
    std::vector<double> products(10);
    for (std::size_t j = 0; j < 60; ++j) {
      if (j == i) continue;
      products[partition[j]] +=
          std::inner_product(vectors.row(i), vectors.row(i + 1), vectors.row(j), 0.0);
    }
    EXPECT_GT(products[partition[i]], std::ranges::max(products) - 1e-6);
  }
}

TEST(CommunitySearch, FindsTheOptimumOfSmallGraphsSlow) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Network network = random_network(8, 18, 3, seed);
    if (connected_nodes(network.space).size() < 8) continue;
    for (const char* name : {"omega0", "omega1", "exact"}) {
      const std::vector<double> best = best_by_enumeration(network, name);
      const ModularityNull null = builtin_modularity(network, name);
      const SearchOptions options = search_options(std::nullopt);
      EXPECT_NEAR(find_communities(*network.graph, null, options).best.modularity,
                  std::ranges::max(best), 1e-4);
      for (std::uint64_t groups = 1; groups <= 8; ++groups) {
        const Communities found = find_communities(*network.graph, null, search_options(groups));
        EXPECT_EQ(group_count(found.best.groups), groups);
        EXPECT_NEAR(found.best.modularity, best[groups], 1e-4) << name << seed << " k " << groups;
      }
    }
  }
}

TEST(CommunitySearch, RecoversPlantedGroupsByEveryMethod) {
  const auto [network, planted] = planted_partition({});
  for (const char* name : {"omega0", "omega1"}) {
    const ModularityNull null = builtin_modularity(network, name);
    for (const SearchOptions& options :
         {search_options(std::nullopt), search_options(6), search_options(6, false)}) {
      EXPECT_EQ(find_communities(*network.graph, null, options).best.groups, planted) << name;
    }
  }
}

TEST(CommunitySearch, SpectralMethodChoosesTheBestCountSlow) {
  const Network network = planted_partition({.nodes = 420, .groups = 14, .spread = 3}).network;
  const ModularityNull null = builtin_modularity(network, "omega1");
  SearchOptions options = search_options(std::nullopt, false);
  options.starts = 20;
  const ScoredPartition chosen = find_communities(*network.graph, null, options).best;
  EXPECT_GE(group_count(chosen.groups), 14U);
  for (const std::uint64_t groups : {2, 8, 12, 14, 16, 20}) {
    options.groups = groups;
    EXPECT_LE(find_communities(*network.graph, null, options).best.modularity,
              chosen.modularity + 1e-12);
  }
}

TEST(CommunitySearch, SurvivesRepeatedAndMissingEigenvalues) {
  const Network cliques = disjoint_cliques(6, 20);
  const ModularityNull null = builtin_modularity(cliques, "omega0");
  for (const bool refine : {true, false}) {
    EXPECT_NEAR(find_communities(*cliques.graph, null, search_options(6, refine)).best.modularity,
                5.0 / 6, 1e-12);
  }
  // W is its own null here, so every partition scores 0.
  const Network complete = disjoint_cliques(1, 80);
  for (const auto& options :
       {search_options(3), search_options(std::nullopt), search_options(std::nullopt, false)}) {
    EXPECT_NEAR(find_communities(*complete.graph, builtin_modularity(complete, "omega1"), options)
                    .best.modularity,
                0, 1e-9);
  }
}

TEST(CommunitySearch, IsolatedNodesNeverStandInForAGroup) {
  const Network network = network_from_graph(Multigraph(6, {{1, 2, 5}, {2, 3, 1}, {3, 5, 5}}));
  const ModularityNull null = builtin_modularity(network, "omega0");
  EXPECT_EQ(find_communities(*network.graph, null, search_options(std::nullopt)).best.groups,
            (Partition{2, 0, 0, 1, 3, 1}));
  EXPECT_EQ(find_communities(*network.graph, null, search_options(2)).best.groups,
            (Partition{0, 0, 0, 1, 0, 1}));
  EXPECT_THROW(find_communities(*network.graph, null, search_options(5)), InputError);
}

TEST(CommunitySearch, HandlesTheLargestWeights) {
  const Network network = network_from_graph(
      Multigraph(6, {{0, 1, 999'999'990}, {1, 2, 1}, {2, 3, 999'999'991}, {3, 4, 1}, {4, 5, 7}}));
  EXPECT_EQ(find_communities(*network.graph, builtin_modularity(network, "omega0"),
                             search_options(std::nullopt))
                .best.groups,
            (Partition{0, 0, 1, 1, 2, 2}));
}

TEST(CommunitySearch, DependsOnTheSeedAndNotOnThreads) {
  const Network network = random_network(150, 500, 2, 3);
  const ModularityNull null = builtin_modularity(network, "omega1");
  for (SearchOptions options :
       {search_options(std::nullopt), search_options(5), search_options(5, false)}) {
    options.starts = 6;
    const Partition alone = find_communities(*network.graph, null, options).best.groups;
    options.threads = 3;
    EXPECT_EQ(find_communities(*network.graph, null, options).best.groups, alone);
    options.seed = 2;
    EXPECT_NE(find_communities(*network.graph, null, options).best.groups, alone);
  }
}

TEST(CommunitySearch, ShowsProgressAndStopsWithinOneLongStart) {
  const Network network = random_network(13'000, 20'000, 1, 1);
  const NullModel null = builtin_null(network, "omega0");
  int reports = 0;
  Monitor monitor;
  monitor.progress = [&](const Progress& progress) {
    reports += static_cast<int>(progress.stage == "moving nodes");
    EXPECT_NE(progress.stage, "polishing");
  };
  monitor.stop_requested = [&] { return reports == 2; };
  const SearchOptions one_start{.groups = std::nullopt, .starts = 1, .threads = 1};
  EXPECT_THROW(detect_communities(network, null, one_start, monitor), Interrupted);
}

TEST(CommunitySearch, StopsWhenAsked) {
  const Network network = random_network(30, 90, 2, 3);
  Monitor monitor;
  monitor.stop_requested = [] { return true; };
  for (const SearchOptions& options : {search_options(std::nullopt), search_options(3)}) {
    EXPECT_THROW(detect_communities(network, builtin_null(network, "omega1"), options, monitor),
                 Interrupted);
  }
}

TEST(Partitions, MutualInformationMatchesHandCalculations) {
  EXPECT_EQ(normalized_mutual_information({0, 0, 1, 2}, {2, 2, 0, 1}), 1);
  EXPECT_EQ(normalized_mutual_information({0, 0}, {0, 0}), 1);
  EXPECT_NEAR(normalized_mutual_information({0, 0, 1, 1}, {0, 1, 0, 1}), 0, 1e-15);
  // The entropies are 1 and 2 bits, and they share 1.
  EXPECT_NEAR(normalized_mutual_information({0, 0, 1, 1}, {0, 1, 2, 3}), 2.0 / 3, 1e-15);
}

TEST(PlantedPartition, MixesAsAsked) {
  const auto [network, groups] = planted_partition({.mixing = 0.25});
  double between = 0;
  for (const Edge& edge : network.graph->edges()) {
    if (groups[edge.source] != groups[edge.target]) between += static_cast<double>(edge.weight);
  }
  constexpr double kEdges = 240 * 120 / 2.0;
  EXPECT_EQ(network.space.edge_count(), kEdges);
  EXPECT_NEAR(between, 0.25 * kEdges, 4 * std::sqrt(0.25 * 0.75 * kEdges));
  EXPECT_THAT(group_sizes(groups), testing::Each(40));
  EXPECT_THROW(planted_partition({.nodes = 11}), InputError);
  EXPECT_THROW(planted_partition({.mixing = std::nan("")}), InputError);
}

}  // namespace
}  // namespace mgmoments::analysis
