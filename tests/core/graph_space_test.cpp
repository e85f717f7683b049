#include "mgmoments/core/graph_space.hpp"

#include <gmock/gmock.h>

#include <map>

#include "mgmoments/core/error.hpp"

namespace mgmoments {
namespace {

/// The pairs that are in every graph with some degrees, and those that are in any, as bits.
struct SharedPairs {
  std::uint32_t in_all = ~0U;
  std::uint32_t in_any = 0;
};

std::uint32_t pair_bit(std::size_t i, std::size_t j) {
  return 1U << (triangle_size(i - 1) + j);
}

std::map<std::vector<Degree>, SharedPairs> list_simple_graphs(std::size_t nodes) {
  std::map<std::vector<Degree>, SharedPairs> found;
  std::vector<Degree> degrees(nodes);
  for (std::uint32_t graph = 0; graph < 1U << triangle_size(nodes - 1); ++graph) {
    std::ranges::fill(degrees, 0);
    for (std::size_t i = 1; i < nodes; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if ((graph & pair_bit(i, j)) == 0) continue;
        ++degrees[i];
        ++degrees[j];
      }
    }
    if (!std::ranges::is_sorted(degrees)) continue;
    found[degrees].in_all &= graph;
    found[degrees].in_any |= graph;
  }
  return found;
}

void check_sequences_from(std::vector<Degree> degrees, std::size_t nodes,
                          const std::map<std::vector<Degree>, SharedPairs>& listed) {
  if (degrees.size() < nodes) {
    degrees.push_back(degrees.empty() ? 0 : degrees.back());
    for (; degrees.back() <= static_cast<Degree>(nodes); ++degrees.back()) {
      check_sequences_from(degrees, nodes, listed);
    }
    return;
  }
  SCOPED_TRACE(testing::PrintToString(degrees));
  const auto graphs = listed.find(degrees);
  if (graphs == listed.end()) {
    EXPECT_THROW(GraphSpace(degrees, kSimpleGraphs), InputError);
    return;
  }
  const GraphSpace space(degrees, kSimpleGraphs);
  const auto [in_all, in_any] = graphs->second;
  EXPECT_EQ(space.has_single_graph(), in_all == in_any);
  for (std::size_t i = 1; i < nodes; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const std::size_t a = space.class_of(i);
      const std::size_t b = space.class_of(j);
      EXPECT_EQ(space.least_weight(a, b), (in_all & pair_bit(i, j)) != 0 ? 1 : 0);
      EXPECT_EQ(space.most_weight(b, a), (in_any & pair_bit(i, j)) != 0 ? 1 : 0);
    }
  }
}

TEST(GraphSpace, SlowKnowsWhichSimpleGraphsExistAndWhatTheyShare) {
  for (std::size_t nodes = 1; nodes <= 7; ++nodes) {
    check_sequences_from({}, nodes, list_simple_graphs(nodes));
  }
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
}

}  // namespace
}  // namespace mgmoments
