#include "mgmoments/samplers/lanes/team_sweep.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "support/sampling.hpp"

namespace mgmoments::samplers {
namespace {

Problem problem_with_degrees_up_to(Degree largest, NodeId nodes) {
  std::vector<Degree> degrees(nodes);
  for (NodeId node = 0; node < nodes; ++node) degrees[node] = 2 * (1 + largest / 2 * node / nodes);
  return test::problem_of(GraphSpace(degrees));
}

void expect_four_teams_to_share_no_cell(NodeId nodes, NodeId partners) {
  const Problem problem = problem_with_degrees_up_to(5000, nodes);
  const TeamSweep sweep(problem, 0, 0, 4);
  ASSERT_EQ(sweep.team_count(), 4U);
  std::vector<RandomStream> streams;
  streams.reserve(4);
  for (std::size_t team = 0; team < 4; ++team) streams.emplace_back(1, team, Purpose::kTest);

  constexpr std::size_t kNobody = 4;
  std::vector<int> visits(triangle_size(nodes));
  for (int trial = 0; trial < 5; ++trial) {
    // Alone, team 0 also takes a row before the teams' part, and the upper rungs after it.
    std::vector<std::vector<Stretch>> of_team(4);
    bool has_climbed = false;
    sweep.run(1, streams, [&](std::size_t team, std::span<const Stretch> stretches) {
      has_climbed = has_climbed || (team == 0 && !of_team[3].empty());
      if (has_climbed) return;
      if (team == 0 && of_team[0].empty() && stretches.size() < Sweep::kBatch) return;
      of_team[team].insert(of_team[team].end(), stretches.begin(), stretches.end());
    });
    std::vector<std::size_t> owners(triangle_size(nodes), kNobody);
    for (std::size_t team = 0; team < 4; ++team) {
      for (const Stretch& stretch : of_team[team]) {
        stretch.for_each_line([&](const Line& line) {
          ++visits[line.ij];
          for (const std::size_t cell : {line.ij, line.kl, line.ik, line.jl}) {
            ASSERT_TRUE(owners[cell] == team || owners[cell] == kNobody);
            owners[cell] = team;
          }
        });
      }
    }
  }
  for (NodeId i = 1; i < nodes - partners; ++i) {
    for (NodeId j = 0; j < i; ++j) ASSERT_EQ(visits[triangle_index(i, j)], 5);
  }
}

TEST(TeamSweep, GivesEachCellToOneTeamAndEachPairALine) {
  expect_four_teams_to_share_no_cell(157, 12);
  expect_four_teams_to_share_no_cell(240, 24);
}

TEST(TeamSweep, IsNotDividedWhereThePartnersWouldBeLight) {
  std::vector<Degree> three_hubs(300, 10);
  three_hubs.insert(three_hubs.end(), {3000, 3000, 3000});
  EXPECT_EQ(TeamSweep(test::problem_of(GraphSpace(three_hubs)), 0, 0).team_count(), 1U);
}

}  // namespace
}  // namespace mgmoments::samplers
