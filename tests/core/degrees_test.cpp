#include "mgmoments/core/graph_space.hpp"

#include <gmock/gmock.h>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/multigraph.hpp"
#include "support/fixtures.hpp"

namespace mgmoments {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(GraphSpace, NamesWhyNoGraphExists) {
  const std::vector<std::pair<std::vector<Degree>, std::string>> refusals{
      {{}, "empty"},
      {{1, 1, 1}, "odd"},
      {{6, 1, 1}, "above half"},
      {{2, -1, 1}, "negative"},
      {{kMaxDegree + 1, kMaxDegree + 1}, "limit"}};
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { GraphSpace{refusal.first}; },
                ThrowsMessage<InputError>(HasSubstr(refusal.second)));
  }
}

TEST(GraphSpace, GroupsNodesByAscendingDegree) {
  const GraphSpace space({3, 0, 1, 3, 3});
  EXPECT_THAT(space.classes(),
              ElementsAre(DegreeClass{0, 1}, DegreeClass{1, 1}, DegreeClass{3, 3}));
  EXPECT_EQ(space.class_of(0), 2U);
  EXPECT_EQ(space.pairs().count(1, 1), 0U);
  EXPECT_EQ(space.pairs().count(2, 2), 3U);
  EXPECT_EQ(space.pairs().count(0, 2), 3U);
}

TEST(GraphSpace, KnowsTheSingleGraphsAmongTheCountedCases) {
  for (const auto& [degrees, graphs, moments] : test::exact_cases()) {
    ASSERT_EQ(degrees.has_single_graph(), graphs == 1);
    if (graphs > 1) continue;
    for (std::size_t a = 0; a < degrees.class_count(); ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        if (degrees.pairs().count(a, b) == 0) continue;
        EXPECT_EQ(degrees.least_weight(a, b), moments.omega(a, b));
      }
    }
  }
}

TEST(Multigraph, SortsAndSumsItsEdges) {
  const Multigraph graph(4, {{3, 1, 2}, {0, 2, 1}, {1, 3, 1}, {0, 1, 0}});
  EXPECT_THAT(graph.edges(), ElementsAre(Edge{0, 2, 1}, Edge{1, 3, 3}));
  EXPECT_THAT(graph.degrees(), ElementsAre(1, 3, 1, 3));
  EXPECT_THROW(Multigraph(2, {{1, 1, 1}}), std::invalid_argument);
}

}  // namespace
}  // namespace mgmoments
