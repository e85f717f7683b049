#include "mgmoments/samplers/lanes/team_sweep.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/chance.hpp"

namespace mgmoments::samplers {
namespace {

constexpr NodeId kThirds = 3;

/// Whether the pairs among the top `partners` nodes let a rung's own pairs move nearly as far as
/// those of its very top would. A pair can lose no more than (k,l) holds.
bool are_heavy_enough(const Problem& problem, NodeId nodes, NodeId partners) {
  constexpr double kLeastShare = 0.8;
  const NodeId end = problem.node_count();
  const auto mean = [&](NodeId i, NodeId j) {
    return problem.fitted(problem.classes.part_of(i), problem.classes.part_of(j));
  };
  // The heaviest pair that no later rung takes.
  const NodeId last = end - nodes * 2 / 5;
  const double scale = 1 + mean(last, last - 1);
  const auto reach = [&](NodeId count) {
    double sum = 0;
    for (NodeId k = end - count; k < end; ++k) {
      for (NodeId l = end - count; l < k; ++l) sum += mean(k, l) / (mean(k, l) + scale);
    }
    return sum / static_cast<double>(triangle_size(count - 1));
  };
  return reach(partners) >= kLeastShare * reach(3);
}

}  // namespace

/// Gives each run of columns, longest first, to the team that has least so far. Wide runs read
/// memory faster, but the longest must not pass a team's share.
TeamSweep::Columns TeamSweep::deal_columns(NodeId first, NodeId end, NodeId teams,
                                           NodeId partners) {
  end -= partners;
  const NodeId stretches =
      std::clamp<NodeId>((end - first) / (2 * teams * Stretch::kLongest), 1, 4);
  Columns columns{partners, stretches * Stretch::kLongest, std::vector<std::vector<NodeId>>(teams)};
  std::vector<std::size_t> rows(teams);
  for (NodeId from = first; from + 1 < end; from += columns.width) {
    const auto least = std::ranges::min_element(rows);
    *least += end - from;
    columns.firsts[static_cast<std::size_t>(least - rows.begin())].push_back(from);
  }
  return columns;
}

TeamSweep::TeamSweep(const Problem& problem, NodeId first, NodeId origin, std::size_t most_teams)
    : plain_(problem, first, origin), end_(problem.node_count() - origin) {
  for (const Sweep::Rung& rung : plain_.rungs()) {
    const NodeId nodes = end_ - rung.first;
    // The longest run of columns is as much as a team's share.
    auto teams =
        static_cast<NodeId>(std::min<std::size_t>(most_teams, nodes / (2 * Stretch::kLongest)));
    while (teams > 1 && !are_heavy_enough(problem, nodes, kThirds * teams)) teams = teams * 7 / 8;
    if (teams < 2) {
      rungs_.emplace_back();
      continue;
    }
    // A row's weight passes between teams through its entries with partners, so long rows need
    // more.
    constexpr NodeId kNodesPerPartner = 10;
    NodeId couples = std::clamp<NodeId>(nodes / (kNodesPerPartner * kThirds * teams), 1, 8);
    while (couples > 1 && !are_heavy_enough(problem, nodes, kThirds * teams * couples)) --couples;
    rungs_.push_back(deal_columns(rung.first, end_, teams, kThirds * teams * couples));
  }
}

std::size_t TeamSweep::team_count() const {
  std::size_t most = 1;
  for (const Columns& columns : rungs_) most = std::max(most, columns.firsts.size());
  return most;
}

void TeamSweep::run(std::size_t sweeps, std::span<RandomStream> streams, const Turner& turn) const {
  RandomStream& random = streams[0];
  const Sweep::Turner alone = [&](std::span<const Stretch> stretches) { turn(0, stretches); };
  std::vector<std::vector<NodeId>> partners(rungs_.size());
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    for (std::size_t index = 0; index < rungs_.size(); ++index) {
      const Sweep::Rung& rung = plain_.rungs()[index];
      const Columns& columns = rungs_[index];
      if (columns.firsts.empty()) {
        plain_.run_rung(rung, random, alone);
        continue;
      }
      // One row with partners of any rank gives every swap a chance.
      if (sweep == 0) plain_.run_random_row(rung, random, alone);
      std::vector<NodeId>& order = partners[index];
      for (std::size_t pass = 0; pass < rung.passes; ++pass) {
        if ((sweep * rung.passes + pass) % kThirds == 0) {
          order.resize(columns.partners);
          std::iota(order.begin(), order.end(), end_ - static_cast<NodeId>(order.size()));
          shuffle_all(order, random);
        }
        std::ranges::rotate(order, order.begin() + columns.partners / kThirds);
        share_out(columns.firsts.size(), [&](std::size_t team) {
          run_team(columns, team, order, streams[team],
                   [&](std::span<const Stretch> stretches) { turn(team, stretches); });
        });
      }
    }
  }
}

void TeamSweep::run_team(const Columns& columns, std::size_t team, std::span<const NodeId> partners,
                         RandomStream& shared_random, const Sweep::Turner& turn) const {
  RandomStream random = shared_random;
  const std::size_t common = partners.size() / kThirds;
  const std::size_t own_count = 2 * common / columns.firsts.size();
  const std::span<const NodeId> own = partners.subspan(common + team * own_count, own_count);
  std::size_t couple = 0;
  StretchBatch batch(turn);
  for (const NodeId from : columns.firsts[team]) {
    // By long strides, so that weight passes between distant rows through the column's partners.
    const NodeId rows = end_ - static_cast<NodeId>(partners.size()) - from - 1;
    auto stride = static_cast<NodeId>(1 + random.below(rows));
    while (std::gcd(stride, rows) != 1) --stride;
    auto row = static_cast<NodeId>(random.below(rows));
    for (NodeId left = rows; left > 0; --left) {
      const NodeId i = from + 1 + row;
      for (NodeId j = from; j < std::min(from + columns.width, i); j += Stretch::kLongest) {
        const std::uint64_t bits = random();
        const NodeId l = partners[(bits >> 32) * common >> 32];
        const std::array<NodeId, 2> k{own[couple + (bits & 1)], own[couple + (~bits & 1)]};
        batch.add({i, j, std::min(j + Stretch::kLongest, i), l, k, (bits & 2) != 0});
        couple = couple + 2 < own_count ? couple + 2 : 0;
      }
      row += stride - (row + stride < rows ? 0 : rows);
    }
  }
  batch.flush();
  shared_random = random;
}

}  // namespace mgmoments::samplers
