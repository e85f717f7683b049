#include "mgmoments/samplers/sparse/fringe_moves.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "mgmoments/samplers/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mgmoments/samplers/sparse/fringe_moves.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::fringe::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The weights between a fringe node and two other nodes.
struct TwoWeights {
  std::uint64_t first = 0;
  std::uint64_t second = 0;
};

HWY_INLINE TwoWeights weights_to(const StubGraph& graph, const StubRow& row, const StubRow& first,
                                 const StubRow& second) {
  const hn::CappedTag<Stub, StubGraph::kPadding> d;
  const auto first_start = hn::Set(d, first.first);
  const auto first_last = hn::Set(d, first.size - 1);
  const auto second_start = hn::Set(d, second.first);
  const auto second_last = hn::Set(d, second.size - 1);
  TwoWeights weights;
  for (std::size_t done = 0; done < row.size; done += hn::Lanes(d)) {
    const auto mates = hn::LoadU(d, &graph.mate[row.first + done]);
    const auto in_row = hn::FirstN(d, row.size - done);
    const auto in_first = hn::Sub(mates, first_start);
    const auto in_second = hn::Sub(mates, second_start);
    weights.first +=
        hn::CountTrue(d, hn::And(in_row, hn::Eq(hn::Min(in_first, first_last), in_first)));
    weights.second +=
        hn::CountTrue(d, hn::And(in_row, hn::Eq(hn::Min(in_second, second_last), in_second)));
  }
  return weights;
}

/// True with probability min(1, gain / loss).
HWY_INLINE bool accepts(double gain, double loss, RandomStream& random) {
  return static_cast<double>(static_cast<std::int64_t>(random() >> 11)) * 0x1p-53 * loss < gain;
}

HWY_INLINE double product(std::uint64_t a, std::uint64_t b) {
  return static_cast<double>(static_cast<std::int64_t>(a * b));
}

void trade_mates(StubGraph& graph, Stub first, Stub end, RandomStream& shared_random) {
  RandomStream random = shared_random;
  const StubLayout& layout = graph.layout;
  const Stub* const mate = graph.mate.data();
  // Partners do not depend on the graph, so a batch of them can be fetched from memory at once.
  constexpr Stub kBatch = 32;
  std::array<Stub, kBatch> partners{};
  std::array<StubRow, kBatch> partner_rows;
  StubRow i;
  for (Stub start = first; start < end; start += kBatch) {
    const Stub count = std::min(kBatch, end - start);
    for (Stub index = 0; index < count; ++index) {
      partners[index] = static_cast<Stub>(random.below(layout.fringe_stubs()));
      partner_rows[index] = layout.row_of(partners[index]);
      hwy::Prefetch(mate + partners[index]);
      hwy::Prefetch(mate + partner_rows[index].first);
      hwy::Prefetch(mate + mate[start + index]);
    }
    for (Stub index = 0; index < count; ++index) hwy::Prefetch(mate + mate[partners[index]]);

    for (Stub index = 0; index < count; ++index) {
      const Stub from_i = start + index;
      const Stub from_j = partners[index];
      const Stub at_k = mate[from_i];
      const Stub at_l = mate[from_j];
      if (!i.holds(from_i)) i = layout.row_of(from_i);
      const StubRow& j = partner_rows[index];
      const StubRow k = layout.row_of(at_k);
      const StubRow l = layout.row_of(at_l);
      if (i.node == j.node || i.node == l.node || k.node == j.node || k.node == l.node) continue;

      const auto [w_ik, w_il] = weights_to(graph, i, k, l);
      const auto [w_jk, w_jl] = weights_to(graph, j, k, l);
      if (w_ik * w_jl > 1 && !accepts(product(w_il + 1, w_jk + 1), product(w_ik, w_jl), random)) {
        continue;
      }
      graph.join(from_i, at_l);
      graph.join(from_j, at_k);
    }
  }
  shared_random = random;
}

void change_members(StubGraph& graph, Stub first, Stub end, const CoreOdds& odds,
                    RandomStream& shared_random) {
  RandomStream random = shared_random;
  const StubLayout& layout = graph.layout;
  constexpr Stub kBatch = 256;
  std::array<Stub, kBatch> joined{};
  for (Stub start = first; start < end; start += kBatch) {
    std::size_t count = 0;
    for (Stub stub = start; stub < std::min(start + kBatch, end); ++stub) {
      joined[count] = stub;
      count += graph.mate[stub] >= layout.fringe_stubs() ? 1 : 0;
    }
    for (const Stub stub : std::span(joined).first(count)) {
      const StubRow old_row = layout.row_of(graph.mate[stub]);
      const NodeId k = old_row.node - layout.first_core_node();
      const NodeId m = odds.any.draw(random);
      const NodeId l = odds.hubs.draw(random);
      std::uint32_t& w_ml = graph.core[triangle_index(m, l)];
      if (k == m || k == l || w_ml == 0) continue;  // m == l too: the diagonal is 0

      const auto [w_ak, w_am] = weights_to(graph, layout.row_of(stub), old_row, layout.core_row(m));
      if (!accepts(product(w_am + 1, odds.any.tickets(k)), product(w_ak, odds.any.tickets(m)),
                   random)) {
        continue;
      }
      --w_ml;
      ++graph.core[triangle_index(k, l)];
      graph.part_from_core(stub, k);
      graph.join_to_core(stub, m);
    }
  }
  shared_random = random;
}

/// (a,k), (b,l) -> (a,b), (k,l)
HWY_INLINE void join_members(StubGraph& graph, NodeId k, NodeId l, RandomStream& random) {
  const StubLayout& layout = graph.layout;
  if (graph.in_use[k] == 0 || graph.in_use[l] == 0) return;
  const Stub from_a = graph.mate[layout.core_row(k).first + random.below(graph.in_use[k])];
  const Stub from_b = graph.mate[layout.core_row(l).first + random.below(graph.in_use[l])];
  const StubRow a = layout.row_of(from_a);
  const StubRow b = layout.row_of(from_b);
  if (a.node == b.node) return;

  const auto [w_ab, w_ak] = weights_to(graph, a, b, layout.core_row(k));
  const std::uint64_t w_bl = weights_to(graph, b, a, layout.core_row(l)).second;
  if (!accepts(product(graph.in_use[k], graph.in_use[l]) * product(w_ab + 1, 1),
               product(w_ak, w_bl) * layout.fringe_stubs(), random)) {
    return;
  }
  ++graph.core[triangle_index(k, l)];
  graph.part_from_core(from_a, k);
  graph.part_from_core(from_b, l);
  graph.join(from_a, from_b);
}

/// (a,b), (k,l) -> (a,k), (b,l)
HWY_INLINE void part_members(StubGraph& graph, NodeId k, NodeId l, RandomStream& random) {
  const StubLayout& layout = graph.layout;
  std::uint32_t& w_kl = graph.core[triangle_index(k, l)];
  if (w_kl == 0) return;
  const auto from_a = static_cast<Stub>(random.below(layout.fringe_stubs()));
  const Stub from_b = graph.mate[from_a];
  if (from_b >= layout.fringe_stubs()) return;
  const StubRow a = layout.row_of(from_a);
  const StubRow b = layout.row_of(from_b);

  const auto [w_ab, w_ak] = weights_to(graph, a, b, layout.core_row(k));
  const std::uint64_t w_bl = weights_to(graph, b, a, layout.core_row(l)).second;
  if (!accepts(product(w_ak + 1, w_bl + 1) * layout.fringe_stubs(),
               product(graph.in_use[k] + 1, graph.in_use[l] + 1) * product(w_ab, 1), random)) {
    return;
  }
  --w_kl;
  graph.join_to_core(from_a, k);
  graph.join_to_core(from_b, l);
}

void exchange_with_core(StubGraph& graph, std::size_t count, const CoreOdds& odds,
                        RandomStream& shared_random) {
  RandomStream random = shared_random;
  for (std::size_t proposal = 0; proposal < count; ++proposal) {
    const NodeId k = odds.hubs.draw(random);
    const NodeId l = odds.hubs.draw(random);
    if (k == l) continue;
    if (random() >> 63 != 0) {
      join_members(graph, k, l, random);
    } else {
      part_members(graph, k, l, random);
    }
  }
  shared_random = random;
}

}  // namespace mgmoments::samplers::fringe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mgmoments::samplers::fringe {

HWY_EXPORT(trade_mates);
HWY_EXPORT(change_members);
HWY_EXPORT(exchange_with_core);

void trade_mates(StubGraph& graph, Stub first, Stub end, RandomStream& random) {
  HWY_DYNAMIC_DISPATCH(trade_mates)(graph, first, end, random);
}
void change_members(StubGraph& graph, Stub first, Stub end, const CoreOdds& odds,
                    RandomStream& random) {
  HWY_DYNAMIC_DISPATCH(change_members)(graph, first, end, odds, random);
}
void exchange_with_core(StubGraph& graph, std::size_t count, const CoreOdds& odds,
                        RandomStream& random) {
  HWY_DYNAMIC_DISPATCH(exchange_with_core)(graph, count, odds, random);
}

}  // namespace mgmoments::samplers::fringe
#endif
