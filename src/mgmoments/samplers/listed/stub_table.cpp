#include "mgmoments/samplers/listed/stub_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mgmoments/samplers/chance.hpp"

namespace mgmoments::samplers {
namespace {

/// Each row takes its stubs from those that are left, one by one.
void deal_stubs(std::span<const Stubs> rows, std::span<const Stubs> columns, Degree total,
                RandomStream& random, std::vector<Edge>& edges) {
  std::vector<NodeId> pool;
  pool.reserve(static_cast<std::size_t>(total));
  for (NodeId column = 0; column < columns.size(); ++column) {
    pool.insert(pool.end(), static_cast<std::size_t>(columns[column].count), column);
  }
  shuffle_all(pool, random);

  std::size_t count = edges.size();
  edges.resize(count + std::min(pool.size(), rows.size() * columns.size()) + 1);
  std::vector<std::int32_t> weights(columns.size());
  const NodeId* next = pool.data();
  for (const Stubs& row : rows) {
    const std::span<const NodeId> hand(next, static_cast<std::size_t>(row.count));
    next += row.count;
    for (const NodeId column : hand) ++weights[column];
    // Every pair is written and only the present ones kept: a branch would be a coin toss.
    const auto list = [&](NodeId column) {
      edges[count] = {row.node, columns[column].node, weights[column]};
      count += std::exchange(weights[column], 0) > 0 ? 1 : 0;
    };
    if (8 * hand.size() < columns.size()) {
      std::ranges::for_each(hand, list);
    } else {
      for (NodeId column = 0; column < columns.size(); ++column) list(column);
    }
  }
  edges.resize(count);
}

/// Each entry in turn is hypergeometric, given those before it (Patefield, 1981).
void deal_entries(std::span<const Stubs> rows, std::vector<Stubs> columns, Degree total,
                  RandomStream& random, std::vector<Edge>& edges) {
  for (Stubs row : rows) {
    Degree ahead = std::exchange(total, total - row.count);
    for (auto column = columns.begin(); row.count > 0; ++column) {
      const Degree weight = hypergeometric(column->count, ahead, row.count, random);
      ahead -= std::exchange(column->count, column->count - weight);
      row.count -= weight;
      if (weight > 0) edges.push_back({row.node, column->node, weight});
    }
  }
}

}  // namespace

// The ratio of uniforms (Stadlober, Journal of Computational and Applied Mathematics 31, 1990). A
// chance relative to the mode's is a product of fractions, which needs no logarithm.
Degree hypergeometric(Degree marked, Degree all, Degree draws, RandomStream& random) {
  const Degree least = std::max<Degree>(0, marked + draws - all);
  const Degree most = std::min(marked, draws);
  if (least == most) return least;
  const auto k = static_cast<double>(marked);
  const auto n = static_cast<double>(draws);
  const auto total = static_cast<double>(all);
  const auto neither = static_cast<double>(all - marked - draws);
  const double mean = n * k / total;
  const double variance = mean * (total - k) * (total - n) / (total * (total - 1));
  const double width = 1.7155277699214135 * std::sqrt(variance + 0.5) + 0.8989161620588988;
  const auto mode = static_cast<double>(static_cast<Degree>((n + 1) * (k + 1) / (total + 2)));
  while (true) {
    const double height = random_unit(random);
    const double place = mean + 0.5 + width * (random_unit(random) - 0.5) / height;
    if (place < static_cast<double>(least) || place >= static_cast<double>(most + 1)) continue;
    const auto drawn = static_cast<Degree>(place);
    const auto value = static_cast<double>(drawn);
    const double floor = height * height;
    double chance = 1;
    for (double at = mode; at < value && chance >= floor; at += 1) {
      chance *= (k - at) * (n - at) / ((at + 1) * (neither + at + 1));
    }
    for (double at = mode; at > value && chance >= floor; at -= 1) {
      chance *= at * (neither + at) / ((k - at + 1) * (n - at + 1));
    }
    if (chance >= floor) return drawn;
  }
}

void deal_table(std::span<const Stubs> rows, std::span<const Stubs> columns, RandomStream& random,
                std::vector<Edge>& edges) {
  constexpr std::size_t kStubsInAnEntrysTime = 20;
  Degree total = 0;
  for (const Stubs& row : rows) total += row.count;
  if (static_cast<std::size_t>(total) <= kStubsInAnEntrysTime * rows.size() * columns.size()) {
    deal_stubs(rows, columns, total, random, edges);
  } else {
    deal_entries(rows, {columns.begin(), columns.end()}, total, random, edges);
  }
}

}  // namespace mgmoments::samplers
