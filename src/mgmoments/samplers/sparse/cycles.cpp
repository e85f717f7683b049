#include "mgmoments/samplers/sparse/cycles.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace mgmoments::samplers {
namespace {

/// Calls add(length) for the cycles of a random permutation of a link's two edges or more. Of a
/// permutation's last edges, as many leave one alone as do not, so that choice sets the parity.
template <typename Add>
void draw_cycles(const Link& link, RandomStream& random, const Add& add) {
  constexpr std::uint64_t kOddsOfSameParity = 32;
  bool leaves_one = link.is_odd() != (random() % kOddsOfSameParity == 0);
  std::uint32_t left = link.weight();
  while (left > 2) {
    const auto rest = static_cast<std::uint32_t>(random.below(left));
    if (rest < 2) break;
    add(left - rest);
    left = rest;
    leaves_one = !leaves_one;
  }
  if (leaves_one) add(1);
  add(left - (leaves_one ? 1 : 0));
}

/// Appends item_of(link) to the list of its length for each cycle that moves.
template <typename Item, typename ItemOf>
void split_links(std::span<const Link> links, ByLength<LargeVector<Item>>& moved,
                 LargeVector<Link>& held, RandomStream& shared_random, const ItemOf& item_of) {
  RandomStream random = shared_random;
  // Most links are single edges. They are told from the rest without a branch.
  constexpr std::size_t kBatch = 512;
  std::array<Item, kBatch> light;
  std::array<std::uint32_t, kBatch> heavy;
  while (!links.empty()) {
    const auto count = static_cast<std::uint32_t>(std::min(kBatch, links.size()));
    std::uint32_t heavy_count = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
      light[index - heavy_count] = item_of(links[index]);
      heavy[heavy_count] = index;
      heavy_count += links[index].weight() != 1 ? 1 : 0;
    }
    moved[1].insert(moved[1].end(), light.begin(), light.begin() + (count - heavy_count));
    for (const std::uint32_t index : std::span(heavy).first(heavy_count)) {
      const Link link = links[index];
      draw_cycles(link, random, [&](std::uint32_t length) {
        if (length > kLongestFringeCycle) {
          held.push_back(Link::of(link.source, link.target, length));
        } else {
          moved[length].push_back(item_of(link));
        }
      });
    }
    links = links.subspan(count);
  }
  shared_random = random;
}

/// Fisher and Yates's shuffle, which also gives each item to turn(item, a random bit).
template <typename Item, typename Turn>
void deal(std::span<Item> items, RandomStream& shared_random, const Turn& turn) {
  RandomStream random = shared_random;
  // Places are drawn in batches, so that their memory is fetched at once.
  std::array<std::uint64_t, 64> draws{};
  for (std::size_t first = 0; first < items.size(); first += draws.size()) {
    const std::size_t count = std::min(draws.size(), items.size() - first);
    for (std::size_t next = 0; next < count; ++next) {
      draws[next] = random.below(first + next + 1);
      __builtin_prefetch(&items[draws[next]], 1);
    }
    std::uint64_t bits = random();
    for (std::size_t next = 0; next < count; ++next, bits /= 2) {
      Item& place = items[draws[next]];
      place = turn(std::exchange(items[first + next], place), bits % 2);
    }
  }
  shared_random = random;
}

/// Each edge trades second ends with the next, unless that makes a loop. A trade is its own
/// inverse, and the order is random, so the law is kept. With no refusal, the ends are permuted
/// uniformly.
void pass_ends_along(std::span<Ends> edges, RandomStream& random) {
  while (edges.size() > 1) {
    const std::size_t length = 1 + random.below(edges.size());
    Ends edge = edges[0];
    for (std::size_t index = 1; index < length; ++index) {
      Ends next = edges[index];
      if (edge.first != next.second && next.first != edge.second) [[likely]] {
        std::swap(edge.second, next.second);
      }
      edges[index - 1].second = edge.second;
      edge = next;
    }
    edges[length - 1] = edge;
    edges = edges.subspan(length);
  }
}

/// For each node of the fringe, 0. The calling thread's own.
std::span<std::uint32_t> cleared_places(NodeId origin) {
  thread_local LargeVector<std::uint32_t> places;
  places.assign(origin + 1, 0);
  return places;
}

void add_cycle(std::uint32_t length, Link& link) {
  link.packed = (link.packed + 2 * length) ^ 1;
}

/// Calls visit(link, soon) for each cycle, where `soon` is the target of one a little further on.
template <typename Visit>
void for_each_cycle(const InnerCycles& cycles, const Visit& visit) {
  constexpr std::size_t kAhead = 24;
  for (std::uint32_t length = 1; length <= kLongestFringeCycle; ++length) {
    const std::span<const Ends> edges = cycles.moved[length];
    for (std::size_t index = 0; index < edges.size(); ++index) {
      const auto [first, second] = edges[index];
      const Ends soon = edges[std::min(index + kAhead, edges.size() - 1)];
      const NodeId low = first < second ? first : second;
      visit(Link::of(low, first ^ second ^ low, length), NodeId{std::max(soon.first, soon.second)});
    }
  }
  for (const Link link : cycles.held) visit(link, link.target);
}

}  // namespace

void InnerCycles::clear() {
  for (LargeVector<Ends>& edges : moved) edges.clear();
  held.clear();
}

void InnerCycles::split(std::span<const Link> links, RandomStream& random) {
  split_links(links, moved, held, random,
              [](const Link& link) { return Ends{link.source, link.target}; });
}

void InnerCycles::shuffle(RandomStream& random) {
  for (LargeVector<Ends>& edges : moved) {
    deal<Ends>(edges, random, [](Ends edge, std::uint64_t bit) {
      return std::bit_cast<Ends>(
          std::rotl(std::bit_cast<std::uint64_t>(edge), static_cast<int>(32 * bit)));
    });
  }
}

void InnerCycles::rejoin(RandomStream& random) {
  for (LargeVector<Ends>& edges : moved) pass_ends_along(edges, random);
}

std::size_t InnerCycles::size() const {
  std::size_t cycles = held.size();
  for (const LargeVector<Ends>& edges : moved) cycles += edges.size();
  return cycles;
}

std::size_t InnerCycles::gather(NodeId origin, Link* links) const {
  thread_local LargeVector<Link> by_target;
  const std::span<std::uint32_t> places = cleared_places(origin);
  for_each_cycle(*this, [&](const Link& link, NodeId /*soon*/) { ++places[link.target + 1]; });
  std::partial_sum(places.begin(), places.end(), places.begin());
  const std::size_t cycles = places.back();
  if (by_target.size() < cycles) by_target.resize(cycles + cycles / 16);
  Link* const sorted = by_target.data();
  for_each_cycle(*this, [&](const Link& link, NodeId soon) {
    __builtin_prefetch(sorted + places[soon], 1);
    sorted[places[link.target]++] = link;
  });

  // Now the place, counted from 1, at which each source was last listed.
  std::ranges::fill(places, 0);
  std::uint32_t count = 0;
  std::uint32_t row_start = 0;
  NodeId target = 0;
  for (const Link link : std::span(sorted, cycles)) {
    row_start += (count - row_start) & -static_cast<std::uint32_t>(link.target != target);
    target = link.target;
    if (const std::uint32_t listed = places[link.source]; listed > row_start) {
      add_cycle(link.weight(), links[listed - 1]);
    } else {
      links[count++] = link;
      places[link.source] = count;
    }
  }
  return count;
}

void OuterCycles::clear(const SparseGraph& graph) {
  origin = graph.origin;
  for (LargeVector<NodeId>& ends : moved) ends.clear();
  for (std::vector<std::uint32_t>& counts : of_members) counts.assign(graph.node_count - origin, 0);
  held.clear();
}

void OuterCycles::split(std::span<const Link> links, RandomStream& random) {
  while (!links.empty()) {
    const NodeId member = links.front().target;
    ByLength<std::size_t> before{};
    std::ranges::transform(moved, before.begin(), std::ranges::size);
    split_links(take_before(member + 1, links), moved, held, random,
                [](const Link& link) { return link.source; });
    for (std::size_t length = 1; length <= kLongestFringeCycle; ++length) {
      of_members[length][member - origin] =
          static_cast<std::uint32_t>(moved[length].size() - before[length]);
    }
  }
}

void OuterCycles::shuffle(RandomStream& random) {
  for (LargeVector<NodeId>& ends : moved) {
    deal<NodeId>(ends, random, [](NodeId end, std::uint64_t) { return end; });
  }
}

std::size_t OuterCycles::gather(Link* links) const {
  const std::span<std::uint32_t> places = cleared_places(origin);  // as for the inner links
  ByLength<const NodeId*> next{};
  std::ranges::transform(moved, next.begin(), std::ranges::data);
  auto next_held = held.begin();
  std::uint32_t count = 0;
  for (NodeId member = origin; member < origin + of_members[1].size(); ++member) {
    const auto add = [&, row_start = count](NodeId source, std::uint32_t length) {
      // A branch would often be wrong here, so a new link is written whether or not it is needed.
      std::uint32_t& place = places[source];
      const std::uint32_t is_new = place <= row_start ? 1 : 0;
      links[count] = {source, member, 0};
      count += is_new;
      place += (count - place) & -is_new;
      add_cycle(length, links[place - 1]);
    };
    for (std::uint32_t length = 1; length <= kLongestFringeCycle; ++length) {
      const std::span own(next[length], of_members[length][member - origin]);
      for (const NodeId source : own) add(source, length);
      next[length] += own.size();
    }
    for (; next_held != held.end() && next_held->target == member; ++next_held) {
      add(next_held->source, next_held->weight());
    }
  }
  return count;
}

void trade_ends(InnerCycles& inner, OuterCycles& outer, RandomStream& random) {
  for (std::size_t length = 1; length <= kLongestFringeCycle; ++length) {
    const std::span<Ends> edges = inner.moved[length];
    const std::span<NodeId> ends = outer.moved[length];
    if (edges.empty() || ends.empty()) continue;
    // As many as a fresh deal would move, but at times one or none, which gives every swap a
    // chance.
    const std::size_t all = 2 * edges.size() + ends.size();
    std::size_t trades = (2 * edges.size() * ends.size() + all - 1) / all;
    if (random.below(trades + 1) == 0) trades = random.below(2);
    if (trades == 0) continue;
    // Spread over all the members.
    const std::uint64_t stride = (ends.size() << 32) / trades;
    for (std::size_t trade = 0; trade < trades; ++trade) {
      Ends& edge = edges[trade / 2];
      NodeId& end = ends[trade * stride >> 32];
      if (end != edge.second) [[likely]]
        std::swap(end, edge.first);
      std::swap(edge.first, edge.second);
    }
  }
}

}  // namespace mgmoments::samplers
