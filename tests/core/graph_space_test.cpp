#include "mgmoments/core/graph_space.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <numeric>

#include "mgmoments/core/error.hpp"
#include "support/all_graphs.hpp"
#include "support/fixtures.hpp"

namespace mgmoments {
namespace {

using Degrees = std::vector<Degree>;

/// Every ascending list of that many numbers below `end`.
void for_each_list(std::size_t count, Degree end, const std::function<void(const Degrees&)>& visit,
                   Degrees list = {}) {
  if (list.size() == count) return visit(list);
  for (list.push_back(list.empty() ? 0 : list.back()); list.back() < end; ++list.back()) {
    for_each_list(count, end, visit, list);
  }
}

void check_against_all_graphs(const Degrees& rows, const Degrees& columns, Model model) {
  const auto graphs = test::all_graphs(DegreeSequence(rows, columns, model));
  const auto where = [&] { return testing::PrintToString(std::pair(rows, columns)); };
  if (graphs.empty()) {
    EXPECT_THROW(GraphSpace(rows, columns, model), InputError) << where();
    return;
  }
  const GraphSpace space(rows, columns, model);
  EXPECT_EQ(space.has_single_graph(), graphs.size() == 1) << where();
  const std::size_t nodes = space.node_count();
  Degrees least(nodes * nodes, kMaxDegree);
  Degrees most(least.size());
  std::vector<std::size_t> joined(least.size());
  for (const std::vector<Edge>& graph : graphs) {
    for (const auto [i, j, weight] : graph) {
      least[i * nodes + j] = std::min(least[i * nodes + j], weight);
      most[i * nodes + j] = std::max(most[i * nodes + j], weight);
      ++joined[i * nodes + j];
    }
  }
  PairTable<std::uint64_t> pairs = space.pairs().table(std::uint64_t{0});
  for (std::size_t i = 0; i < space.row_count(); ++i) {
    for (std::size_t j = model.is_undirected() ? i : space.first_column(); j < nodes; ++j) {
      if (!space.has_pair(i, j)) continue;
      const auto [a, b] = space.cell_of(i, j);
      const std::size_t pair = i * nodes + j;
      ++pairs(a, b);
      ASSERT_EQ(space.least_weight(a, b), joined[pair] == graphs.size() ? least[pair] : 0)
          << where() << i << j;
      ASSERT_EQ(space.most_weight(a, b), most[pair]) << where() << i << j;
    }
  }
  space.pairs().for_each([&](std::size_t a, std::size_t b) {
    EXPECT_EQ(std::exchange(pairs(a, b), 0), space.pairs().count(a, b)) << where();
  });
  EXPECT_THAT(pairs.cells(), testing::Each(0U)) << where();
}

class EveryModel : public testing::TestWithParam<Model> {};

TEST_P(EveryModel, SlowKnowsWhichGraphsExistAndWhatTheyShare) {
  const Model model = GetParam();
  const auto check = [&](const Degrees& rows, const Degrees& columns) {
    if (std::reduce(rows.begin(), rows.end()) != std::reduce(columns.begin(), columns.end()))
      return;
    check_against_all_graphs(rows, columns, model);
  };
  const std::size_t most_simple_nodes = model.has_loops() ? 6 : 7;
  const std::size_t most_nodes = model.is_undirected() && model.is_simple() ? most_simple_nodes : 4;
  for (std::size_t nodes = 1; nodes <= most_nodes; ++nodes) {
    const Degree end = static_cast<Degree>(nodes) + (model.has_loops() ? 3 : 1);
    if (model.is_undirected()) {
      for_each_list(nodes, end, [&](const Degrees& degrees) { check(degrees, degrees); });
    } else if (model.is_bipartite()) {
      for_each_list(nodes, 5, [&](const Degrees& rows) {
        for_each_list(4, 5, [&](const Degrees& columns) { check(rows, columns); });
      });
    } else {
      const Degree side = model.is_simple() || nodes < 4 ? 5 : 4;
      for_each_list(nodes, side * side, [&](Degrees rows) {
        Degrees columns = rows;
        for (Degree& degree : rows) degree /= side;
        for (Degree& degree : columns) degree %= side;
        check(rows, columns);
      });
    }
  }
}

// Stub matching has the graphs of the uniform law.
INSTANTIATE_TEST_SUITE_P(GraphSpace, EveryModel, testing::ValuesIn([] {
                           std::vector<Model> models(kModels.begin(), kModels.end());
                           std::erase_if(models, std::mem_fn(&Model::is_stubs));
                           return models;
                         }()),
                         [](const auto& model) { return test::name_of(model.param); });

TEST(GraphSpace, NamesEachModelInItsOwnWords) {
  std::map<std::string, Model> named;
  for (const Model& model : kModels) named[model.words()] = model;
  EXPECT_EQ(named.size(), kModels.size());
  EXPECT_EQ(named.at("uniform loopless multigraph"), kMultigraphs);
  EXPECT_EQ(named.at("uniform simple graph"), kSimpleGraphs);
}

TEST(GraphSpace, NamesTheConditionThatLeavesNoSimpleGraph) {
  const auto refusal = [](const char* cause) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause));
  };
  EXPECT_THAT([] { GraphSpace({3, 3, 1, 1}, kSimpleGraphs); },
              refusal("the 2 largest sum to 6, and the Erdős-Gallai condition leaves them room "
                      "for 4"));
  EXPECT_THAT([] { GraphSpace({4, 3, 3, 2, 0}, kSimpleGraphs); },
              refusal("degree 4 where only 3 other nodes have edges"));
  const Model binary{Shape::kBipartite, Law::kSimple};
  EXPECT_THAT([&] { GraphSpace({2, 1}, {1, 1}, binary); },
              refusal("the rows sum to 3 and the columns to 2"));
  EXPECT_THAT([&] { GraphSpace({3, 3, 0}, {3, 2, 1}, binary); },
              refusal("the 2 largest rows sum to 6, and the Gale-Ryser condition leaves them room "
                      "for 5"));
}

}  // namespace
}  // namespace mgmoments
