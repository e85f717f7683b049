#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "mgmoments/samplers/sweep.hpp"

namespace mgmoments::samplers {

/// A Sweep whose rungs are divided among teams that touch no cell in common, so that any threads
/// may run them in any order with the same result. The teams follow from the problem alone.
///
/// A rung of T teams sets its top 3T nodes aside as partners, or a multiple of that. Each team owns
/// some columns j of the rest, and takes every pair (i,j) of them, with couples of partners of its
/// own for k, and a third of all partners for l. So (i,j) and (j,l) are its own by their column,
/// and (i,k) and (k,l) by their k. The thirds take turns as the common one, whose entries move
/// most.
class TeamSweep {
 public:
  static constexpr std::size_t kMostTeams = 32;
  using Turner = std::function<void(std::size_t team, std::span<const Stretch>)>;

  /// As for a Sweep.
  TeamSweep(const Problem& problem, NodeId first, NodeId origin,
            std::size_t most_teams = kMostTeams);

  /// The most that any rung has.
  std::size_t team_count() const;
  double partner_presence() const { return plain_.partner_presence(); }

  /// Makes that many sweeps. Each team draws its lines from its own stream, and what is not divided
  /// is team 0's.
  void run(std::size_t sweeps, std::span<RandomStream> streams, const Turner& turn) const;

 private:
  struct Columns {
    NodeId partners = 0;
    NodeId width = 0;  ///< of a run of them, in whole stretches
    std::vector<std::vector<NodeId>>
        firsts;  ///< of each team's runs; none if a rung is not divided
  };

  static Columns deal_columns(NodeId first, NodeId end, NodeId teams, NodeId partners);
  void run_team(const Columns& columns, std::size_t team, std::span<const NodeId> partners,
                RandomStream& random, const Sweep::Turner& turn) const;

  Sweep plain_;
  NodeId end_;
  std::vector<Columns> rungs_;
};

}  // namespace mgmoments::samplers
