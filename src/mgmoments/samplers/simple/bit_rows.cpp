#include "mgmoments/samplers/simple/bit_rows.hpp"

#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "mgmoments/samplers/simple/subsets.hpp"
#include "mgmoments/samplers/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mgmoments/samplers/simple/bit_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::bit_rows::HWY_NAMESPACE {

/// Puts the low `bits`, in order, where `places` has ones.
HWY_INLINE std::uint64_t deposit(std::uint64_t bits, std::uint64_t places) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  return _pdep_u64(bits, places);
#else
  std::uint64_t placed = 0;
  for (; places != 0; places &= places - 1, bits >>= 1) placed |= places & -places & -(bits & 1);
  return placed;
#endif
}

/// Between two nodes, one edge or loop may become another: a loop, the edge, or the other's loop;
/// or two of those three. Each step of that ladder hands the first node one more of their ends, and
/// so one less of the `pool` of which it `holds` some.
HWY_INLINE void move_loops(std::array<bool, 3>& present, std::uint32_t pool, std::uint32_t& holds,
                           RandomStream& random) {
  const auto count = std::ranges::count(present, true);
  if (count == 0 || count == 3) return;
  const bool odd_one = count == 1;
  const auto place = std::ranges::find(present, odd_one) - present.begin();
  const bool gains_an_end = random() >> 63 != 0;
  const auto next = place + (gains_an_end == odd_one ? -1 : 1);
  if (next < 0 || next > 2) return;
  // By the ways to deal the pool after and before.
  const std::uint32_t ways = gains_an_end ? holds : pool - holds;
  if (random.below(pool - ways + 1) >= ways) return;
  std::swap(present[place], present[next]);
  holds = gains_an_end ? holds - 1 : holds + 1;
}

/// Two rows deal out afresh the columns that only one of them has. `kWords` is 0 if unknown.
template <Shape kShape, std::size_t kWords>
HWY_INLINE void trade(const Matrix& matrix, NodeId i, NodeId j, Subsets& subsets,
                      RandomStream& random) {
  const std::size_t words = kWords > 0 ? kWords : matrix.words;
  std::uint64_t* const own = matrix.bits + i * words;
  std::uint64_t* const other = matrix.bits + j * words;
  // The two nodes' own columns take no part.
  const auto take = [&](NodeId row, NodeId column) HWY_ATTR {
    const bool had = matrix.has(row, column);
    matrix.row(row)[column / 64] &= ~(std::uint64_t{1} << column % 64);
    return had;
  };
  const auto put = [&](NodeId row, NodeId column, bool present) HWY_ATTR {
    matrix.row(row)[column / 64] |= std::uint64_t{present} << column % 64;
  };
  std::array<bool, 3> present{};  // i's loop, the edge, j's loop
  bool reverse = false;
  if constexpr (kShape != Shape::kBipartite) {
    present[1] = take(i, j);
    reverse = take(j, i);
  }
  const bool has_loops = kShape == Shape::kUndirected && matrix.model.has_loops();
  if (has_loops) present = {take(i, i), reverse, take(j, j)};

  std::uint32_t pool = 0;
  std::uint32_t holds = 0;
  for (std::size_t word = 0; word < words; ++word) {
    pool += static_cast<std::uint32_t>(std::popcount(own[word] ^ other[word]));
    holds += static_cast<std::uint32_t>(std::popcount(own[word] & ~other[word]));
  }
  if (has_loops) move_loops(present, pool, holds, random);
  const std::uint64_t* const hand = subsets.draw(pool, holds, random);
  std::uint32_t dealt = 0;
  for (std::size_t word = 0; word < words; ++word) {
    const std::uint64_t places = own[word] ^ other[word];
    const auto two_words = __uint128_t{hand[dealt / 64 + 1]} << 64 | hand[dealt / 64];
    std::uint64_t changed =
        (own[word] & places) ^ deposit(static_cast<std::uint64_t>(two_words >> dealt % 64), places);
    dealt += static_cast<std::uint32_t>(std::popcount(places));
    own[word] ^= changed;
    other[word] ^= changed;
    for (; kShape == Shape::kUndirected && changed != 0; changed &= changed - 1) {
      const NodeId node = static_cast<NodeId>(64 * word) + std::countr_zero(changed);
      matrix.flip(node, i);
      matrix.flip(node, j);
    }
  }

  if constexpr (kShape != Shape::kBipartite) {
    put(i, j, present[1]);
    put(j, i, kShape == Shape::kUndirected ? present[1] : reverse);
  }
  if (has_loops) {
    put(i, i, present[0]);
    put(j, j, present[2]);
  }
}

template <Shape kShape, std::size_t kWords>
void trade_in_turn(const Matrix matrix, const Schedule& schedule, RandomStream& stream) {
  Subsets& subsets = Subsets::for_words(matrix.words);
  RandomStream random = stream;
  for (const NodeId rank : schedule.turns()) {
    const NodeId partner = schedule.place(schedule.partner(rank, random()));
    trade<kShape, kWords>(matrix, schedule.place(rank), partner, subsets, random);
  }
  stream = random;
}

void trade_rows(const Matrix& matrix, const Schedule& schedule, RandomStream& random) {
  const bool is_narrow = matrix.words == 1;
  if (matrix.model.is_undirected()) {
    trade_in_turn<Shape::kUndirected, 0>(matrix, schedule, random);
  } else if (matrix.model.is_directed()) {
    (is_narrow ? trade_in_turn<Shape::kDirected, 1>
               : trade_in_turn<Shape::kDirected, 0>)(matrix, schedule, random);
  } else {
    (is_narrow ? trade_in_turn<Shape::kBipartite, 1>
               : trade_in_turn<Shape::kBipartite, 0>)(matrix, schedule, random);
  }
}

void list_rows(const Matrix& matrix, std::span<const NodeId> rows, const NodeId* columns,
               Edge* edges) {
  const std::size_t words = matrix.words;
  const bool is_undirected = matrix.model.is_undirected();
  for (NodeId i = 0; i < rows.size(); ++i) {
    const std::uint64_t* const row = matrix.row(i);
    const NodeId source = rows[i];
    const NodeId first = is_undirected ? i : 0;
    std::uint64_t wanted = ~std::uint64_t{0} << first % 64;
    for (std::size_t word = first / 64; word < words; ++word, wanted = ~std::uint64_t{0}) {
      for (std::uint64_t bits = row[word] & wanted; bits != 0; bits &= bits - 1) {
        *edges++ = {source, columns[64 * word + std::countr_zero(bits)], 1};
      }
    }
  }
}

}  // namespace mgmoments::samplers::bit_rows::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mgmoments::samplers::bit_rows {

HWY_EXPORT(trade_rows);
HWY_EXPORT(list_rows);

Schedule::Schedule(std::vector<NodeId> places, const std::vector<double>& degrees)
    : places_(std::move(places)), by_degree_(degrees) {
  const double sum = std::accumulate(degrees.begin(), degrees.end(), 0.0);
  const double squares = std::inner_product(degrees.begin(), degrees.end(), degrees.begin(), 0.0);
  for (NodeId rank = 0; rank < degrees.size(); ++rank) {
    // Its degree against that of its usual partner.
    const double own = degrees[rank];
    const double excess = std::min(own * (sum - own) / (squares - own * own), 64.0);
    turns_.insert(turns_.end(), std::max<std::size_t>(1, static_cast<std::size_t>(1.5 * excess)),
                  rank);
  }
}

void trade_all(const Matrix& matrix, const Schedule& schedule, RandomStream& random) {
  HWY_DYNAMIC_DISPATCH(trade_rows)(matrix, schedule, random);
}

void list_edges(const Matrix& matrix, std::span<const NodeId> rows, const NodeId* columns,
                Edge* edges) {
  HWY_DYNAMIC_DISPATCH(list_rows)(matrix, rows, columns, edges);
}

}  // namespace mgmoments::samplers::bit_rows
#endif
