#include "mgmoments/samplers/sparse/hub_moves.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <tuple>
#include <vector>

namespace mgmoments::samplers {
namespace {

/// Proposals are drawn this many at a time, so that their memory is fetched at once.
constexpr std::size_t kProposalBatch = 64;

/// For a count that is not known when the bits are drawn. The odds are right to 1 part in 2^35.
std::size_t scale_below(std::uint64_t bits, std::size_t count) {
  return static_cast<std::size_t>(static_cast<__uint128_t>(bits) * count >> 64);
}

/// True with probability min(1, gain / loss).
bool accepts(double gain, double loss, RandomStream& random) {
  return static_cast<double>(static_cast<std::int64_t>(random() >> 11)) * 0x1p-53 * loss < gain;
}

void remove_at(LargeVector<Ends>& edges, std::size_t index) {
  edges[index] = edges.back();
  edges.pop_back();
}

double fitted_presence(const Problem& problem, std::size_t a, std::size_t b) {
  return problem.fitted(a, b) / (1 + problem.fitted(a, b));
}

}  // namespace

HubMoves::HubMoves(const Problem& problem, std::size_t core_class) : problem_(problem) {
  const std::size_t top = problem.class_count() - 1;
  if (core_class == 0 || core_class > top) return;
  const std::vector<DegreeClass>& classes = problem.space.classes();

  // A pair has as many single edges, on average, as its chance of being joined.
  std::vector<double> to_fringe;
  std::vector<double> squares;
  for (std::size_t k = core_class; k <= top; ++k) {
    double singles = 0;
    for (std::size_t a = 0; a < core_class; ++a) {
      singles += static_cast<double>(classes[a].size) * fitted_presence(problem, k, a);
    }
    to_fringe.insert(to_fringe.end(), classes[k].size, singles);
    squares.insert(squares.end(), classes[k].size, singles * singles);
  }
  members_ = Lottery(to_fringe);
  hubs_ = Lottery(squares);
  for (std::uint32_t member = 0; member < to_fringe.size(); ++member) {
    member_tickets_ += members_.tickets(member);
  }
  const double outer = std::accumulate(to_fringe.begin(), to_fringe.end(), 0.0);
  if (to_fringe.size() >= 3) changes_ = 2 + static_cast<std::size_t>(1.5 * outer);
  // Where the core has few such edges, they can be given more turns at little cost.
  const double turns = std::clamp(problem.distinct_edges / (8 * outer), 0.5, 8.0);
  if (to_fringe.size() >= 2) exchanges_ = 4 + static_cast<std::size_t>(turns * outer);

  const std::size_t last = core_class - 1;
  const std::size_t second = problem.classes.part_of(problem.node_count() - 2);
  if (problem.fitted(last, top) < std::max(0.5, 2 * problem.fitted(last, second))) return;
  constexpr double kRehangsPerEnd = 0.6;
  std::vector<double> ends;
  for (std::size_t a = 0; a < core_class; ++a) {
    const double others = problem.rows[a].neighbours - fitted_presence(problem, a, top);
    ends.push_back(static_cast<double>(classes[a].size) * std::max(others, 1e-12));
  }
  classes_ = Lottery(ends);
  rehangs_ =
      8 + static_cast<std::size_t>(kRehangsPerEnd * std::accumulate(ends.begin(), ends.end(), 0.0));
}

void HubMoves::rehang(Cycles& cycles, std::span<Link> spokes, RandomStream& shared_random) const {
  const std::size_t inner_ends = 2 * cycles.inner.size();
  const std::size_t ends = inner_ends + cycles.outer.size();
  if (ends == 0) return;
  RandomStream random = shared_random;
  const Partition& classes = problem_.classes;
  const auto size = [&](std::size_t a) { return classes.end(a) - classes.first(a); };
  for (std::size_t proposal = 0; proposal < rehangs_; ++proposal) {
    const std::size_t end = random.below(ends);
    Ends& edge = end < inner_ends ? cycles.inner[end / 2] : cycles.outer[end - inner_ends];
    NodeId& end_node = end < inner_ends && end % 2 == 1 ? edge.second : edge.first;
    const NodeId a = end_node;
    const auto from = static_cast<std::uint32_t>(classes.part_of(a));
    const std::uint32_t to = classes_.draw(random);
    const NodeId b = classes.first(to) + static_cast<NodeId>(random.below(size(to)));
    const bool likely = accepts(static_cast<double>(classes_.tickets(from)) * size(to),
                                static_cast<double>(classes_.tickets(to)) * size(from), random);
    const std::uint32_t moved = NodeId{likely} & NodeId{spokes[b].weight > 0} &
                                NodeId{b != edge.first} & NodeId{b != edge.second};
    spokes[b].weight -= moved;
    spokes[a].weight += moved;
    end_node = a ^ ((a ^ b) & -moved);
  }
  shared_random = random;
}

void HubMoves::change_members(Cycles& cycles, SparseGraph& graph,
                              RandomStream& shared_random) const {
  if (cycles.outer.empty()) return;
  RandomStream random = shared_random;
  const std::span<Ends> outer = cycles.outer;
  std::uint32_t* const core = graph.core.data();
  const NodeId origin = graph.origin;
  struct Change {
    Ends* edge;
    std::uint32_t* w_ml;  ///< 0 if m == l
    NodeId m;
    NodeId l;
  };
  std::array<Change, kProposalBatch> room{};
  for (std::size_t done = 0; done < changes_; done += room.size()) {
    const auto batch = std::span(room).first(std::min(room.size(), changes_ - done));
    for (auto& [edge, w_ml, m, l] : batch) {
      edge = &outer[random.below(outer.size())];
      m = members_.draw(random);
      l = hubs_.draw(random);
      w_ml = core + triangle_index(m, l);
      __builtin_prefetch(edge);
      __builtin_prefetch(w_ml);
    }
    for (const Change& change : batch) {
      __builtin_prefetch(core + triangle_index(change.edge->second - origin, change.l));
    }
    for (const auto [edge, w_ml, m, l] : batch) {
      const NodeId k = edge->second - origin;
      const bool likely = random.below(members_.tickets(m)) < members_.tickets(k);
      const std::uint32_t moved = NodeId{likely} & NodeId{*w_ml > 0} & NodeId{k != l};
      *w_ml -= moved;
      core[triangle_index(k, l)] += moved;
      edge->second = origin + (k ^ ((k ^ m) & -moved));
    }
  }
  shared_random = random;
}

void HubMoves::exchange_with_core(Cycles& cycles, SparseGraph& graph,
                                  RandomStream& shared_random) const {
  RandomStream random = shared_random;
  LargeVector<Ends>& inner = cycles.inner;
  LargeVector<Ends>& outer = cycles.outer;
  const NodeId origin = graph.origin;
  // The odds of proposing to part (k,l) and to join it, times the ways to do the opposite.
  const auto parting = [&](NodeId k, NodeId l, std::size_t outer_count) {
    return static_cast<double>(members_.tickets(k - origin)) * members_.tickets(l - origin) *
           static_cast<double>(outer_count * outer_count);
  };
  const auto joining = [&](std::size_t inner_count) {
    return member_tickets_ * member_tickets_ * static_cast<double>(2 * inner_count);
  };
  const auto join = [&](std::uint64_t first_bits, std::uint64_t second_bits) {
    if (outer.empty()) return;
    const std::size_t first = scale_below(first_bits, outer.size());
    const std::size_t second = scale_below(second_bits, outer.size());
    const auto [a, k] = outer[first];
    const auto [b, l] = outer[second];
    if (a == b || k == l) return;
    if (!accepts(parting(k, l, outer.size()), joining(inner.size() + 1), random)) return;
    ++graph.core_weight(k, l);
    remove_at(outer, std::max(first, second));
    remove_at(outer, std::min(first, second));
    inner.push_back({a, b});
  };
  const auto part = [&](NodeId k, NodeId l, std::uint64_t bits) {
    std::uint32_t& w_kl = graph.core_weight(k, l);  // 0 if k == l
    if (w_kl == 0 || inner.empty()) return;
    if (!accepts(joining(inner.size()), parting(k, l, outer.size() + 2), random)) return;
    const std::size_t index = scale_below(bits, inner.size());
    --w_kl;
    outer.push_back({inner[index].first, k});
    outer.push_back({inner[index].second, l});
    remove_at(inner, index);
  };
  // A coin picks each proposal's kind, since neither keeps the law alone.
  std::array<std::array<std::uint64_t, 2>, kProposalBatch> joins{};
  std::array<std::tuple<NodeId, NodeId, std::uint64_t>, kProposalBatch> parts{};
  for (std::size_t done = 0; done < exchanges_; done += kProposalBatch) {
    const std::size_t count = std::min(kProposalBatch, exchanges_ - done);
    const std::uint64_t coins = random() >> (64 - count);
    const auto heads = static_cast<std::size_t>(std::popcount(coins));
    for (auto& edges : std::span(joins).first(heads)) {
      for (std::uint64_t& bits : edges) {
        bits = random();
        __builtin_prefetch(outer.data() + scale_below(bits, outer.size()));
      }
    }
    for (auto& [k, l, bits] : std::span(parts).first(count - heads)) {
      k = origin + members_.draw(random);
      l = origin + members_.draw(random);
      bits = random();
      __builtin_prefetch(&graph.core_weight(k, l));
      __builtin_prefetch(inner.data() + scale_below(bits, inner.size()));
    }
    for (std::size_t proposal = 0, joined = 0; proposal < count; ++proposal) {
      if ((coins >> proposal & 1) != 0) {
        std::apply(join, joins[joined++]);
      } else {
        std::apply(part, parts[proposal - joined]);
      }
    }
  }
  shared_random = random;
}

}  // namespace mgmoments::samplers
