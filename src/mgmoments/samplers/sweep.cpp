#include "mgmoments/samplers/sweep.hpp"

#include <algorithm>
#include <numeric>

namespace mgmoments::samplers {
namespace {

constexpr NodeId kNodesOnALine = 4;

/// By squared degree. Half of the odds are capped, or one huge hub would be both partners.
std::vector<double> partner_odds(std::span<const Degree> degrees) {
  const auto odds_up_to = [&](Degree cap) {
    std::vector<double> odds;
    for (const Degree degree : degrees) {
      odds.push_back(static_cast<double>(std::min(degree, cap) * std::min(degree, cap)));
    }
    const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
    for (double& share : odds) share /= total;
    return odds;
  };
  std::vector<double> odds = odds_up_to(degrees.back());
  const std::vector<double> capped = odds_up_to(degrees[degrees.size() - kNodesOnALine]);
  std::ranges::transform(odds, capped, odds.begin(), std::plus());
  return odds;
}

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
      if (problem.degrees.pair_count(a, b) == 0) continue;
      present += odds * problem.fitted(a, b) / (1 + problem.fitted(a, b));
      all += odds;
    }
  }
  return present / all;
}

std::uint32_t cell_index(NodeId i, NodeId j) {
  return static_cast<std::uint32_t>(triangle_index(i, j));
}

}  // namespace

Sweep::Sweep(const Problem& problem, NodeId first, NodeId origin)
    : offset_(first - origin), nodes_(problem.node_count() - first) {
  if (nodes_ < kNodesOnALine) return;
  partners_ = Lottery(partner_odds(std::span(problem.degrees.degrees()).subspan(first)));
  partner_presence_ = mean_presence(problem, first, partners_);
}

void Sweep::run(RandomStream& random,
                const std::function<void(std::span<const Line>)>& turn) const {
  if (nodes_ < kNodesOnALine) return;
  // Partners serve a stretch of the row. Two of them take turns as k, so that a line need not wait
  // for the one before it.
  constexpr NodeId kStretch = 8;
  std::array<Line, kBatch> lines;
  std::size_t count = 0;
  for (NodeId i = offset_ + 1; i < offset_ + nodes_; ++i) {
    const std::uint32_t row = cell_index(i, 0);
    for (NodeId from = offset_; from < i; from += kStretch) {
      NodeId l = 0;
      std::array<NodeId, 2> k{};
      do {
        const std::uint64_t bits = random();
        l = offset_ + partners_.draw_roughly(bits);
        k = {offset_ + partners_.draw_roughly(bits >> 21),
             offset_ + partners_.draw_roughly(bits >> 42)};
      } while (l == i || k[0] == i || k[1] == i || k[0] == l || k[1] == l);
      const std::array<std::uint32_t, 2> kl{cell_index(k[0], l), cell_index(k[1], l)};
      const std::array<std::uint32_t, 2> ik{cell_index(i, k[0]), cell_index(i, k[1])};

      for (NodeId j = from; j < std::min(from + kStretch, i); ++j) {
        lines[count] = {{row + j, kl[j % 2]}, {ik[j % 2], cell_index(j, l)}};
        count += j != l && j != k[j % 2] ? 1 : 0;
      }
      if (count > kBatch - kStretch) {
        turn({lines.data(), count});
        count = 0;
      }
    }
  }
  turn({lines.data(), count});
}

void turn_lines(std::span<const Line> lines, std::uint32_t* weights, RandomStream& random) {
  RandomStream local = random;
  for (const auto& [raised, lowered] : lines) {
    const std::uint32_t up = std::min(weights[lowered[0]], weights[lowered[1]]);
    const std::uint32_t length = up + std::min(weights[raised[0]], weights[raised[1]]) + 1;
    const auto turn = static_cast<std::uint32_t>((local() >> 32) * length >> 32);
    const std::uint32_t change = turn - (turn > up ? length : 0);  // wraps to a decrease
    weights[raised[0]] += change;
    weights[raised[1]] += change;
    weights[lowered[0]] -= change;
    weights[lowered[1]] -= change;
  }
  random = local;
}

}  // namespace mgmoments::samplers
