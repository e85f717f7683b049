#include "mgmoments/samplers/simple/bit_rows.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "mgmoments/samplers/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mgmoments/samplers/simple/bit_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::bit_rows::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Highway's vectors are as wide as the processor's, and the rings must not depend on that.
using Window = Entry __attribute__((vector_size(kWindow * sizeof(Entry))));

/// One column, or window, of a ring. `carry` is what `own` had where the rows last differed.
template <bool kWrites, typename Word>
HWY_INLINE void hand_on(Entry* own, Entry* other, const Entry* takes_part, Word& carry) {
  std::array<Word, 3> words;
  auto& [first, second, differ] = words;
  std::memcpy(&first, own, sizeof(Word));
  std::memcpy(&second, other, sizeof(Word));
  std::memcpy(&differ, takes_part, sizeof(Word));
  differ &= first ^ second;
  const Word change = differ & (first ^ carry);
  carry = (carry & ~differ) | (first & differ);
  if constexpr (kWrites) {
    first ^= change;
    second ^= change;
    std::memcpy(own, &first, sizeof(Word));
    std::memcpy(other, &second, sizeof(Word));
  }
}

template <bool kWrites>
HWY_INLINE void go_round(Entry* own, Entry* other, const Round round, Entry& carry) {
#pragma GCC unroll 4
  for (const NodeId at : round.order) {
    hand_on<kWrites>(own + at, other + at, round.takes_part + at, carry);
  }
}

/// After each run the rings move over, by one column and by four in turn. Otherwise a row would
/// keep its count in every sixteenth column. They end where they began.
template <bool kWrites>
HWY_INLINE void go_round(Entry* own, Entry* other, const Round round, Window& carry) {
  const std::size_t runs = round.order.size() / kWindowsInARun;
  for (std::size_t run = 0; run < runs; ++run) {
#pragma GCC unroll 4
    for (std::size_t window = 0; window < kWindowsInARun; ++window) {
      const NodeId at = round.order[run * kWindowsInARun + window];
      hand_on<kWrites>(own + at, other + at, round.takes_part + at, carry);
    }
    if (run % 2 == 0) {
      carry = __builtin_shufflevector(carry, carry, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14,
                                      15, 0);
    } else {
      carry = __builtin_shufflevector(carry, carry, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1,
                                      2, 3);
    }
  }
  std::array<Entry, 2 * kWindow> twice;
  for (const std::size_t at : {std::size_t{0}, kWindow}) {
    std::memcpy(&twice[at], &carry, sizeof(Window));
  }
  std::memcpy(&carry, &twice[kWindow - (runs + runs / 2 * 3) % kWindow], sizeof(Window));
}

/// The first time round finds what closes each ring.
template <typename Word>
HWY_INLINE void turn_rings(Entry* own, Entry* other, const Round& round) {
  Word carry{};
  go_round<false>(own, other, round, carry);
  go_round<true>(own, other, round, carry);
}

void trade_rows(Entry* own, Entry* other, const Round& round) {
  if (round.is_wide) return turn_rings<Window>(own, other, round);
  turn_rings<Entry>(own, other, round);
}

/// A bit for each of 64 entries.
HWY_INLINE std::uint64_t of_chain(const Entry* entries, std::size_t chain) {
  const hn::CappedTag<Entry, kWindow> d;
  std::uint64_t bits = 0;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < 64; at += hn::Lanes(d)) {
    std::uint64_t some = 0;
    hn::StoreMaskBits(d, hn::TestBit(hn::LoadU(d, entries + at), hn::Set(d, 1U << chain)),
                      reinterpret_cast<std::uint8_t*>(&some));
    bits |= some << at;
  }
  return bits;
}

/// Up to 64 edges of a row.
struct Stripe {
  std::uint64_t bits;
  NodeId source;
  NodeId first_column;
};

/// Where a stripe ends would be a coin toss, so no branch asks. One more follows the last.
HWY_INLINE Edge* list_stripes(const Stripe* stripe, const Stripe* end, const NodeId* columns,
                              Edge* edges) {
  for (std::uint64_t bits = stripe->bits; stripe != end;) {
    *edges++ = {stripe->source, columns[stripe->first_column + std::countr_zero(bits)], 1};
    bits &= bits - 1;
    const std::uint64_t is_done = -std::uint64_t{bits == 0};
    bits |= stripe[1].bits & is_done;
    stripe -= static_cast<std::int64_t>(is_done);
  }
  return edges;
}

void list_rows(const Matrix matrix, std::size_t chain, bool is_undirected,
               std::span<const NodeId> rows, const NodeId* columns, Edge* edges) {
  if (!is_undirected && matrix.columns <= 64) {
    // A stripe is then a row, whose length is always the same.
    for (NodeId i = 0; i < rows.size(); ++i) {
      const NodeId source = rows[i];
      for (std::uint64_t bits = of_chain(matrix.row(i), chain); bits != 0; bits &= bits - 1) {
        *edges++ = {source, columns[std::countr_zero(bits)], 1};
      }
    }
    return;
  }
  std::array<Stripe, 256> stripes;
  Stripe* next = stripes.data();
  for (NodeId i = 0; i < rows.size(); ++i) {
    const NodeId first = is_undirected ? i : 0;
    std::uint64_t wanted = ~std::uint64_t{0} << first % 64;
    for (NodeId at = first - first % 64; at < matrix.columns; at += 64) {
      const std::uint64_t bits = of_chain(matrix.row(i) + at, chain) & wanted;
      wanted = ~std::uint64_t{0};
      *next = {bits, rows[i], at};
      next += bits != 0 ? 1 : 0;
      if (next != &stripes.back()) continue;
      *next = {};
      edges = list_stripes(stripes.data(), std::exchange(next, stripes.data()), columns, edges);
    }
  }
  *next = {};
  list_stripes(stripes.data(), next, columns, edges);
}

}  // namespace mgmoments::samplers::bit_rows::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mgmoments::samplers::bit_rows {

HWY_EXPORT(trade_rows);
HWY_EXPORT(list_rows);

void trade(Entry* own, Entry* other, const Round& round) {
  HWY_DYNAMIC_DISPATCH(trade_rows)(own, other, round);
}

void mirror(const Matrix& shared, std::span<const NodeId> rows) {
  constexpr std::size_t kAtOnce = 8;
  const Matrix matrix = shared;  // which no store can be taken to change
  NodeId first = 0;
  for (; first + kAtOnce <= matrix.columns; first += kAtOnce) {
    for (const NodeId i : rows) {
      Entry* const column = matrix.row(first) + i;
      std::array<Entry, kAtOnce> entries;
      std::memcpy(&entries, matrix.row(i) + first, sizeof(entries));
      for (NodeId j = 0; j < kAtOnce; ++j) column[j * matrix.pitch] = entries[j];
    }
  }
  for (; first < matrix.columns; ++first) {
    for (const NodeId i : rows) matrix.row(first)[i] = matrix.row(i)[first];
  }
}

void list_edges(const Matrix& matrix, std::size_t chain, bool is_undirected,
                std::span<const NodeId> rows, const NodeId* columns, Edge* edges) {
  HWY_DYNAMIC_DISPATCH(list_rows)(matrix, chain, is_undirected, rows, columns, edges);
}

}  // namespace mgmoments::samplers::bit_rows
#endif
