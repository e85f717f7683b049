#include "mgmoments/analysis/statistics/bit_rows.hpp"

#include <algorithm>
#include <bit>

#include "mgmoments/samplers/vector_targets.hpp"

#ifndef HWY_WANT_AVX3_DL
#define HWY_WANT_AVX3_DL  // which counts the bits of a whole vector at once
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mgmoments/analysis/statistics/bit_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mgmoments::analysis::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE std::uint64_t common_bits(const std::uint64_t* first, const std::uint64_t* second,
                                     std::size_t words) {
  if (words == 1) return std::popcount(*first & *second);
  if (words < BitRows::kVectorWords) {
    std::uint64_t count = 0;
    for (std::size_t word = 0; word < words; ++word) {
      count += std::popcount(first[word] & second[word]);
    }
    return count;
  }
  const hn::CappedTag<std::uint64_t, BitRows::kVectorWords> tag;
  const auto both = [&](std::size_t word) HWY_ATTR {
    return hn::And(hn::LoadU(tag, first + word), hn::LoadU(tag, second + word));
  };
  auto counts = hn::Zero(tag);
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_AVX3_DL
  for (std::size_t word = 0; word < words; word += hn::Lanes(tag)) {
    counts = hn::Add(counts, hn::PopulationCount(both(word)));
  }
#else
  // Here bits are counted by the byte, so the bytes are added up only before they can overflow.
  const hn::Repartition<std::uint8_t, decltype(tag)> bytes;
  for (std::size_t word = 0; word < words;) {
    auto in_bytes = hn::Zero(bytes);
    for (const std::size_t end = std::min(words, word + 31 * hn::Lanes(tag)); word < end;
         word += hn::Lanes(tag)) {
      in_bytes = hn::Add(in_bytes, hn::PopulationCount(hn::BitCast(bytes, both(word))));
    }
    counts = hn::Add(counts, hn::SumsOf8(in_bytes));
  }
#endif
  return hn::GetLane(hn::SumOfLanes(tag, counts));
}

void shared_with_rows(const BitRows& bits, std::size_t row, std::size_t first,
                      std::span<std::uint32_t> shared) {
  const std::size_t words = bits.words();
  const std::uint64_t* const own = bits.row(row);
  const std::uint64_t* other = bits.row(first);
  for (std::uint32_t& count : shared) {
    count = static_cast<std::uint32_t>(common_bits(own, other, words));
    other += words;
  }
}

std::uint64_t squares_of_pairs(const BitRows& bits) {
  std::uint64_t sum = 0;
  for (std::size_t row = 1; row < bits.rows(); ++row) {
    for (std::size_t other = 0; other < row; ++other) {
      const std::uint64_t shared = common_bits(bits.row(row), bits.row(other), bits.words());
      sum += shared * shared;
    }
  }
  return sum;
}

/// A triangle is met once, at its two upper nodes.
std::uint64_t closed_triples(const BitRows& lower) {
  std::uint64_t triangles = 0;
  for (std::size_t top = 0; top < lower.rows(); ++top) {
    const std::uint64_t* const own = lower.row(top);
    for (std::size_t word = 0; word * 64 < top; ++word) {
      const std::size_t words = BitRows::words_for(64 * (word + 1));
      for (std::uint64_t left = own[word]; left != 0; left &= left - 1) {
        triangles += common_bits(own, lower.row(64 * word + std::countr_zero(left)), words);
      }
    }
  }
  return triangles;
}

}  // namespace mgmoments::analysis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mgmoments::analysis {

HWY_EXPORT(shared_with_rows);
HWY_EXPORT(squares_of_pairs);
HWY_EXPORT(closed_triples);

void count_shared_bits(const BitRows& bits, std::size_t row, std::size_t first,
                       std::span<std::uint32_t> shared) {
  HWY_DYNAMIC_DISPATCH(shared_with_rows)(bits, row, first, shared);
}
std::uint64_t sum_squared_shared_bits(const BitRows& bits) {
  return HWY_DYNAMIC_DISPATCH(squares_of_pairs)(bits);
}
std::uint64_t count_bit_triangles(const BitRows& lower) {
  return HWY_DYNAMIC_DISPATCH(closed_triples)(lower);
}

}  // namespace mgmoments::analysis
#endif
