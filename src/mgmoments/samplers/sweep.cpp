#include "mgmoments/samplers/sweep.hpp"

#include <algorithm>
#include <numeric>

namespace mgmoments::samplers {
namespace {

constexpr NodeId kNodesOnALine = 4;

double mean_presence(const Problem& problem, NodeId first, const Lottery& partners) {
  std::vector<double> tickets(problem.class_count());
  for (NodeId node = first; node < problem.node_count(); ++node) {
    tickets[problem.classes.part_of(node)] += partners.tickets(node - first);
  }
  double present = 0;
  double all = 0;
  for (std::size_t a = problem.classes.part_of(first); a < tickets.size(); ++a) {
    for (std::size_t b = problem.classes.part_of(first); b <= a; ++b) {
      const double odds = a == b ? tickets[a] * tickets[a] / 2 : tickets[a] * tickets[b];
      if (problem.space.pairs().count(a, b) == 0) continue;
      present += odds * problem.fitted(a, b) / (1 + problem.fitted(a, b));
      all += odds;
    }
  }
  return present / all;
}

void add_row(const Sweep::Rung& rung, NodeId i, RandomStream& random, StretchBatch& batch) {
  const auto partner = [&](std::uint64_t bits) {
    return rung.first + rung.partners.draw_roughly(bits);
  };
  for (NodeId from = rung.first; from < i;) {
    const std::uint64_t bits = random();
    const NodeId l = partner(bits);
    const std::array<NodeId, 2> k{partner(bits >> 21), partner(bits >> 42)};
    if (l == i || k[0] == i || k[1] == i || k[0] == l || k[1] == l) continue;
    batch.add({i, from, std::min(from + Stretch::kLongest, i), l, k, bits >> 63 != 0});
    from += Stretch::kLongest;
  }
}

void add_rung(const Sweep::Rung& rung, NodeId end, RandomStream& random, StretchBatch& batch) {
  for (std::size_t pass = 0; pass < rung.passes; ++pass) {
    for (NodeId i = rung.first + 1; i < end; ++i) add_row(rung, i, random, batch);
  }
}

}  // namespace

std::vector<double> partner_odds(std::span<const Degree> degrees, Degree second_cap) {
  const auto odds_up_to = [&](Degree cap) {
    std::vector<double> odds;
    for (const Degree degree : degrees) {
      const auto capped = static_cast<double>(std::min(degree, cap));
      odds.push_back(capped * capped * capped);
    }
    const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
    for (double& share : odds) share /= total;
    return odds;
  };
  std::vector<double> odds = odds_up_to(std::ranges::max(degrees));
  const std::vector<double> capped = odds_up_to(second_cap);
  std::ranges::transform(odds, capped, odds.begin(), std::plus());
  return odds;
}

Sweep::Sweep(const Problem& problem, NodeId first, NodeId origin)
    : end_(problem.node_count() - origin) {
  const std::span<const Degree> degrees = problem.space.degrees();
  for (NodeId nodes = problem.node_count() - first; nodes >= kNodesOnALine; nodes = nodes * 2 / 5) {
    const std::size_t passes = std::clamp<std::size_t>(rungs_.size(), 1, 4);
    rungs_.push_back(
        {end_ - nodes, passes,
         Lottery(partner_odds(degrees.last(nodes), degrees[degrees.size() - kNodesOnALine]))});
  }
  if (!rungs_.empty()) partner_presence_ = mean_presence(problem, first, rungs_.front().partners);
}

void Sweep::run(RandomStream& random, const Turner& turn) const {
  StretchBatch batch(turn);
  for (const Rung& rung : rungs_) add_rung(rung, end_, random, batch);
  batch.flush();
}

void Sweep::run_rung(const Rung& rung, RandomStream& random, const Turner& turn) const {
  StretchBatch batch(turn);
  add_rung(rung, end_, random, batch);
  batch.flush();
}

void Sweep::run_random_row(const Rung& rung, RandomStream& random, const Turner& turn) const {
  StretchBatch batch(turn);
  add_row(rung, rung.first + static_cast<NodeId>(random.below(end_ - rung.first)), random, batch);
  batch.flush();
}

void turn_lines(std::span<const Stretch> stretches, std::uint32_t* weights, RandomStream& random) {
  RandomStream local = random;
  for (const Stretch stretch : stretches) {
    stretch.for_each_line([&](const Line& line) {
      const std::uint32_t up = std::min(weights[line.ik], weights[line.jl]);
      const std::uint32_t down = std::min(weights[line.ij], weights[line.kl]);
      std::uint32_t change = up - down;
      if (!stretch.mirrors) {
        const std::uint32_t length = up + down + 1;
        const auto turn = static_cast<std::uint32_t>((local() >> 32) * length >> 32);
        // Past `up`, the change wraps round to a decrease. A branch here would be a coin toss.
        change = turn - length * static_cast<std::uint32_t>(turn > up);
      }
      weights[line.ij] += change;
      weights[line.kl] += change;
      weights[line.ik] -= change;
      weights[line.jl] -= change;
    });
  }
  random = local;
}

}  // namespace mgmoments::samplers
