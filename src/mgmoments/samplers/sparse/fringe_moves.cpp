#include "mgmoments/samplers/sparse/fringe_moves.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace mgmoments::samplers::fringe {
namespace {

constexpr Stub kLookAhead = 64;

/// Proposals are drawn this many at a time, so that their memory is fetched at once.
constexpr std::size_t kProposalBatch = 256;

/// True with probability min(1, gain / loss).
bool accepts(std::uint64_t gain, std::uint64_t loss, RandomStream& random) {
  return random.below(loss) < gain;
}

bool any_pinned(Stub first_mate, Stub second_mate) {
  return ((first_mate | second_mate) & StubGraph::kPinned) != 0;
}

/// (a,k), (b,l) -> (a,b), (k,l)
void join_members(StubGraph& graph, NodeId k, NodeId l, RandomStream& random) {
  const StubLayout& layout = graph.layout;
  if (!accepts(std::uint64_t{graph.in_use[k]} * graph.in_use[l], layout.fringe_stubs(), random)) {
    return;
  }
  const Stub from_a = graph.mate[layout.core_row(k).first + random.below(graph.in_use[k])];
  const Stub from_b = graph.mate[layout.core_row(l).first + random.below(graph.in_use[l])];
  if (any_pinned(from_a, from_b) || layout.row_of(from_a).holds(from_b)) return;
  ++graph.core[triangle_index(k, l)];
  graph.part_from_core(from_a, k);
  graph.part_from_core(from_b, l);
  graph.join(from_a, from_b);
}

/// (a,b), (k,l) -> (a,k), (b,l), where `from_a` is any fringe stub.
void part_members(StubGraph& graph, NodeId k, NodeId l, Stub from_a, RandomStream& random) {
  const Stub fringe_stubs = graph.layout.fringe_stubs();
  std::uint32_t& w_kl = graph.core[triangle_index(k, l)];
  const Stub from_b = graph.mate[from_a];
  if (w_kl == 0 || from_b >= fringe_stubs) return;  // a pinned mate is larger too
  if (!accepts(fringe_stubs, std::uint64_t{graph.in_use[k] + 1} * (graph.in_use[l] + 1), random)) {
    return;
  }
  --w_kl;
  graph.join_to_core(from_a, k);
  graph.join_to_core(from_b, l);
}

}  // namespace

void trade_mates(StubGraph& graph, RandomStream& shared_random) {
  RandomStream random = shared_random;
  const StubLayout& layout = graph.layout;
  const Stub stubs = layout.fringe_stubs();
  const Stub* const mate = graph.mate.data();
  const auto prefetch_mate_of = [&](Stub stub) {
    __builtin_prefetch(mate + (mate[stub] & ~StubGraph::kPinned));
  };
  // Partners are drawn well ahead. Each is fetched then, and its mate halfway to its turn.
  std::array<Stub, kLookAhead> partners{};
  const auto draw_partner = [&](Stub stub) {
    if (stub >= stubs) return;
    partners[stub % kLookAhead] = static_cast<Stub>(random.below(stubs));
    __builtin_prefetch(mate + partners[stub % kLookAhead]);
  };
  for (Stub stub = 0; stub < kLookAhead; ++stub) draw_partner(stub);

  // (i,k), (j,l) -> (i,l), (j,k)
  StubRow i;
  for (Stub from_i = 0; from_i < stubs; ++from_i) {
    const Stub from_j = partners[from_i % kLookAhead];
    draw_partner(from_i + kLookAhead);
    const Stub soon = std::min(from_i + kLookAhead / 2, stubs - 1);
    prefetch_mate_of(soon);
    prefetch_mate_of(partners[soon % kLookAhead]);

    const Stub at_k = mate[from_i];
    const Stub at_l = mate[from_j];
    if (!i.holds(from_i)) i = layout.row_of(from_i);
    if (any_pinned(at_k, at_l) || i.holds(at_l) || layout.row_of(from_j).holds(at_k)) continue;
    graph.join(from_i, at_l);
    graph.join(from_j, at_k);
  }
  shared_random = random;
}

void trade_by_weight(StubGraph& graph, RandomStream& random) {
  const StubLayout& layout = graph.layout;
  const auto weight = [&](const StubRow& row, const StubRow& other) {
    std::uint32_t count = 0;
    for (const Stub mate : std::span(graph.mate).subspan(row.first, row.size)) {
      count += other.holds(mate) ? 1 : 0;
    }
    return std::uint64_t{count};
  };
  for (Stub from_i = 0; from_i < layout.fringe_stubs(); ++from_i) {
    const auto from_j = static_cast<Stub>(random.below(layout.fringe_stubs()));
    const Stub at_k = graph.mate[from_i];
    const Stub at_l = graph.mate[from_j];
    const StubRow k = layout.row_of(at_k);
    if (k.holds(at_l) || k.holds(from_j)) continue;
    const StubRow i = layout.row_of(from_i);
    if (i.holds(at_l) || i.holds(from_j)) continue;
    const StubRow j = layout.row_of(from_j);
    const StubRow l = layout.row_of(at_l);
    if (accepts((weight(i, l) + 1) * (weight(j, k) + 1), weight(i, k) * weight(j, l), random)) {
      graph.join(from_i, at_l);
      graph.join(from_j, at_k);
    }
  }
}

void change_members(StubGraph& graph, const CoreOdds& odds, RandomStream& shared_random) {
  RandomStream random = shared_random;
  const StubLayout& layout = graph.layout;
  const Stub stubs = layout.fringe_stubs();
  struct Proposal {
    Stub stub;
    NodeId k;
    NodeId m;
    NodeId l;
  };
  std::array<Proposal, kProposalBatch> proposals{};
  for (Stub next = 0; next < stubs;) {
    std::size_t count = 0;
    for (; next < stubs && count < proposals.size(); ++next) {
      proposals[count].stub = next;
      count += graph.mate[next] - stubs < StubGraph::kPinned - stubs ? 1 : 0;
    }
    // No other stub's move changes the member that this one is joined to.
    std::size_t accepted = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const Stub stub = proposals[index].stub;
      const NodeId k = layout.row_of(graph.mate[stub]).node - layout.first_core_node();
      const NodeId m = odds.any.draw(random);
      const NodeId l = odds.hubs.draw(random);
      __builtin_prefetch(&graph.core[triangle_index(m, l)]);
      __builtin_prefetch(&graph.core[triangle_index(k, l)]);
      __builtin_prefetch(&graph.mate[graph.mate[stub]]);
      proposals[accepted] = {stub, k, m, l};
      accepted += accepts(odds.any.tickets(k), odds.any.tickets(m), random) ? 1 : 0;
    }
    for (const auto& [stub, k, m, l] : std::span(proposals).first(accepted)) {
      std::uint32_t& w_ml = graph.core[triangle_index(m, l)];
      if (k == m || k == l || w_ml == 0) continue;  // m == l too: the diagonal is 0
      --w_ml;
      ++graph.core[triangle_index(k, l)];
      graph.part_from_core(stub, k);
      graph.join_to_core(stub, m);
    }
  }
  shared_random = random;
}

void exchange_with_core(StubGraph& graph, std::size_t count, const CoreOdds& odds,
                        RandomStream& shared_random) {
  RandomStream random = shared_random;
  const auto draw_stub = [&] {
    const auto stub = static_cast<Stub>(random.below(graph.layout.fringe_stubs()));
    __builtin_prefetch(&graph.mate[stub]);
    return stub;
  };
  Stub next_stub = draw_stub();
  for (std::size_t proposal = 0; proposal < count; ++proposal) {
    const NodeId k = odds.hubs.draw(random);
    const NodeId l = odds.hubs.draw(random);
    if (k == l) continue;
    if (random() >> 63 != 0) {
      join_members(graph, k, l, random);
    } else {
      part_members(graph, k, l, std::exchange(next_stub, draw_stub()), random);
    }
  }
  shared_random = random;
}

}  // namespace mgmoments::samplers::fringe
