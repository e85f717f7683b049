#include "mgmoments/samplers/sparse/cycles.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace mgmoments::samplers {
namespace {

/// Of the cycle through any one of `items` items, in a random permutation of them.
std::size_t cycle_length(std::size_t items, RandomStream& random) {
  return 1 + random.below(items);
}

/// Puts the edges in a random order, each facing a random way.
void deal(std::span<Ends> pool, RandomStream& shared_random) {
  RandomStream random = shared_random;
  // Places are drawn in batches, so that their memory is fetched at once.
  std::array<std::uint64_t, 64> draws{};
  for (std::size_t first = 0; first < pool.size(); first += draws.size()) {
    const std::size_t count = std::min(draws.size(), pool.size() - first);
    for (std::size_t next = 0; next < count; ++next) {
      draws[next] = random.below(2 * (first + next + 1));
      __builtin_prefetch(&pool[draws[next] / 2], 1);
    }
    for (std::size_t next = 0; next < count; ++next) {
      Ends& place = pool[draws[next] / 2];
      const auto edge = std::bit_cast<std::uint64_t>(std::exchange(pool[first + next], place));
      place = std::bit_cast<Ends>(std::rotl(edge, static_cast<int>(draws[next] % 2 * 32)));
    }
  }
  shared_random = random;
}

/// Each edge trades second ends with the next, where it may. A trade is its own inverse, and the
/// order is random, so the law is kept. With no refusal, the ends are permuted uniformly.
void pass_ends_along(std::span<Ends> pool, NodeId origin, RandomStream& random) {
  const auto is_barred = [origin](NodeId a, NodeId b) {
    return static_cast<NodeId>(a == b) | static_cast<NodeId>(std::min(a, b) >= origin);
  };
  while (pool.size() > 1) {
    const std::size_t length = cycle_length(pool.size(), random);
    Ends edge = pool[0];
    for (std::size_t index = 1; index < length; ++index) {
      const Ends next = pool[index];
      const NodeId barred = is_barred(edge.first, next.second) | is_barred(next.first, edge.second);
      const NodeId change = (edge.second ^ next.second) & (barred - 1);
      pool[index - 1].second = edge.second ^ change;
      edge = {next.first, next.second ^ change};
    }
    pool[length - 1] = edge;
    pool = pool.subspan(length);
  }
}

/// Calls visit(link, soon) for each cycle, where `soon` is the target of one a little further on.
template <typename Visit>
void for_each_cycle(const Cycles& cycles, const Visit& visit) {
  constexpr std::size_t kAhead = 24;
  const auto visit_all = [&](std::span<const Ends> pool, std::uint32_t length) {
    for (std::size_t index = 0; index < pool.size(); ++index) {
      const auto [first, second] = pool[index];
      const Ends soon = pool[std::min(index + kAhead, pool.size() - 1)];
      const NodeId low = first < second ? first : second;
      visit(Link{low, first ^ second ^ low, length}, NodeId{std::max(soon.first, soon.second)});
    }
  };
  visit_all(cycles.inner, 1);
  visit_all(cycles.outer, 1);
  for (std::uint32_t length = 1; length < cycles.pools.size(); ++length) {
    visit_all(cycles.pools[length], length);
  }
  for (const Link link : cycles.held) visit(link, link.target);
}

}  // namespace

void Cycles::clear() {
  inner.clear();
  outer.clear();
  for (LargeVector<Ends>& pool : pools) pool.clear();
  held.clear();
}

void Cycles::split(std::span<const Link> links, NodeId origin, RandomStream& random) {
  const auto split_into = [&](LargeVector<Ends>& singles, std::span<const Link> part) {
    // Most links are single edges. They are told from the rest without a branch.
    constexpr std::size_t kBatch = 512;
    std::array<Ends, kBatch> light;
    std::array<std::uint32_t, kBatch> heavy;
    while (!part.empty()) {
      const auto count = static_cast<std::uint32_t>(std::min(kBatch, part.size()));
      std::uint32_t heavy_count = 0;
      for (std::uint32_t index = 0; index < count; ++index) {
        light[index - heavy_count] = {part[index].source, part[index].target};
        heavy[heavy_count] = index;
        heavy_count += part[index].weight != 1 ? 1 : 0;
      }
      singles.insert(singles.end(), light.begin(), light.begin() + (count - heavy_count));
      for (const std::uint32_t index : std::span(heavy).first(heavy_count)) {
        for (Link left = part[index]; left.weight > 0;) {
          const auto length = static_cast<std::uint32_t>(cycle_length(left.weight, random));
          left.weight -= length;
          if (length > kLongestMoved) {
            held.push_back({left.source, left.target, length});
          } else {
            (length == 1 ? singles : pools[length]).push_back({left.source, left.target});
          }
        }
      }
      part = part.subspan(count);
    }
  };
  const auto to_core = std::ranges::lower_bound(links, origin, {}, &Link::target);
  split_into(inner, {links.begin(), to_core});
  split_into(outer, {to_core, links.end()});
}

void Cycles::shuffle(NodeId origin, RandomStream& random) {
  std::swap(pools[1], inner);
  pools[1].insert(pools[1].end(), outer.begin(), outer.end());
  outer.clear();
  for (LargeVector<Ends>& pool : pools) {
    if (pool.size() < 2) continue;
    deal(pool, random);
    pass_ends_along(pool, origin, random);
  }
}

void Cycles::gather(SparseGraph& graph) const {
  thread_local LargeVector<std::uint32_t> places;
  thread_local LargeVector<Link> by_target;
  places.assign(graph.node_count + 1, 0);
  std::uint32_t* const place = places.data();
  for_each_cycle(*this, [&](const Link& link, NodeId /*soon*/) { ++place[link.target + 1]; });
  std::partial_sum(places.begin(), places.end(), places.begin());
  const std::size_t cycles = places.back();
  if (by_target.size() < cycles) by_target.resize(cycles + cycles / 16);
  Link* const sorted = by_target.data();
  for_each_cycle(*this, [&](const Link& link, NodeId soon) {
    __builtin_prefetch(sorted + place[soon], 1);
    sorted[place[link.target]++] = link;
  });

  // Now the place, counted from 1, at which each source was last listed.
  std::ranges::fill(places, 0);
  Link* const links = graph.room.data();
  std::uint32_t count = 0;
  std::uint32_t row_start = 0;
  NodeId target = 0;
  for (const Link link : std::span(sorted, cycles)) {
    row_start += (count - row_start) & -static_cast<std::uint32_t>(link.target != target);
    target = link.target;
    if (const std::uint32_t listed = place[link.source]; listed > row_start) {
      links[listed - 1].weight += link.weight;
    } else {
      links[count++] = link;
      place[link.source] = count;
    }
  }
  graph.link_count = count;
}

}  // namespace mgmoments::samplers
