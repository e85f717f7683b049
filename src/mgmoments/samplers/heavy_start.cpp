#include "mgmoments/samplers/heavy_start.hpp"

#include <algorithm>
#include <bit>

namespace mgmoments::samplers {
namespace {

constexpr double kLeastHeavyMean = 0.5;

/// Nearly exponential, of mean 1, and with the same bits everywhere.
double random_exponential(RandomStream& random) {
  const std::uint64_t bits = random();
  return (std::countl_zero(bits) + static_cast<double>(bits & 0xFFFF) * 0x1p-16) * (2.0 / 3);
}

/// Of the heavy pairs of a node that are still to be laid.
struct Budget {
  double expected;
  Degree ends;
};

}  // namespace

HeavyStart::HeavyStart(const Problem& problem, double tilt, RandomStream& shared_random)
    : ends(problem.node_count()), neighbours(problem.class_count()) {
  if (problem.space.model() != kMultigraphs) return;
  const Partition& classes = problem.classes;
  const NodeId nodes = classes.node_count();
  std::vector<double> expected(classes.size());
  std::vector<NodeId> first_heavy(classes.size(), nodes);
  std::size_t pairs = 0;
  problem.space.pairs().for_each([&](std::size_t a, std::size_t b) {
    const double mean = problem.fitted(a, b);
    if (mean < kLeastHeavyMean) return;
    first_heavy[a] = std::min(first_heavy[a], classes.first(b));
    pairs += problem.space.pairs().count(a, b);
    problem.for_each_end(a, b, [&](std::size_t margin, std::size_t, double entries) {
      expected[margin] += entries * mean;
      neighbours[margin] += entries * mean / (1 + mean);
    });
  });
  std::vector<Budget> budgets(nodes);
  for (NodeId i = 0; i < nodes; ++i) {
    const double own = expected[classes.part_of(i)];
    ends[i] = std::min(problem.space.degrees()[i], static_cast<Degree>(own));
    budgets[i] = {own, ends[i]};
  }

  // The light pairs come first, so that heavier ones make up for their noise.
  RandomStream random = shared_random;
  edges.reserve(pairs + pairs / 2);  // with room for the light pairs of a dense graph
  const double per_rank = 2.0 / nodes;
  for (NodeId i = 0; i < nodes; ++i) {
    const std::size_t a = classes.part_of(i);
    const double* const means = &problem.fitted(a, 0);
    const double row_tilt = tilt * (per_rank * i - 1);
    Budget row = budgets[i];
    for (NodeId j = first_heavy[a]; j < i; ++j) {
      const double mean = means[classes.part_of(j)];
      if (mean < kLeastHeavyMean) continue;
      Budget& column = budgets[j];
      // Rounding down takes a little under a half. A column's last pair takes all that it has left.
      const double share = std::min(1.0, (mean + 0.45) / (column.expected + 0.45));
      const double spread = (1 - tilt) * (1 - share);
      const double shape = std::max(0.0, 1 + spread * (random_exponential(random) - 1));
      const double per_end = shape * share * (1 + row_tilt * (per_rank * j - 1)) *
                             (static_cast<double>(column.ends) + 0.45) / (row.expected + 1);
      const Degree weight =
          std::min({static_cast<Degree>(per_end * static_cast<double>(row.ends + 1)), row.ends,
                    column.ends});
      row = {row.expected - mean, row.ends - weight};
      column = {column.expected - mean, column.ends - weight};
      edges.push_back({j, i, weight});
    }
    budgets[i] = row;
  }
  for (NodeId i = 0; i < nodes; ++i) ends[i] -= budgets[i].ends;
  std::ranges::reverse(edges);
  shared_random = random;
}

}  // namespace mgmoments::samplers
