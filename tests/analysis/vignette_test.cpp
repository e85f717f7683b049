#include "mgmoments/analysis/vignette.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "analysis/graphs.hpp"
#include "mgmoments/analysis/planted.hpp"

namespace mgmoments::analysis {
namespace {

TEST(Vignette, PeaksAtThePlantedGroupsAndPicturesEveryEdge) {
  const auto [network, planted] = planted_partition({.nodes = 130, .groups = 3});
  const auto vignette = modularity_vignette(
      network, {.max_groups = 4, .starts = 10, .planted = planted, .threads = 1},
      estimators::builtin_estimators());
  EXPECT_EQ(vignette["groups"].get<std::vector<int>>(), (std::vector{2, 3, 4}));
  ASSERT_EQ(vignette["nulls"].size(), 2U);
  for (const auto& null : vignette["nulls"]) {
    const auto name = null["name"].get<std::string>();
    const auto own = null["refined"]["modularity"][name].get<std::vector<double>>();
    EXPECT_EQ(std::ranges::max(own), own[1]);
    EXPECT_NEAR(null["planted_modularity"].get<double>(), own[1], 1e-14);
    EXPECT_EQ(null["best"]["nmi_planted"].get<double>(), 1);
    EXPECT_LT(null["spectral"]["nmi_planted"][0].get<double>(), 1);
    for (const char* other : {"omega0", "omega1"}) {
      EXPECT_NEAR(null["best"]["modularity"][other].get<double>(),
                  builtin_modularity(network, other).modularity(*network.graph, planted), 1e-14);
    }

    const auto edges = null["best"]["adjacency"]["bin_edges"].get<std::vector<double>>();
    EXPECT_EQ(edges.size(), 121U);
    double total = 0;
    for (const auto& cell : null["best"]["adjacency"]["cells"]) {
      const auto row = cell[0].get<std::size_t>();
      const auto column = cell[1].get<std::size_t>();
      const double height = edges[row + 1] - edges[row];
      const double width = row == column ? (height - 1) / 2 : edges[column + 1] - edges[column];
      total += cell[2].get<double>() * height * width;
    }
    EXPECT_NEAR(total, static_cast<double>(network.space.edge_count()), 1e-6);
  }
}

}  // namespace
}  // namespace mgmoments::analysis
