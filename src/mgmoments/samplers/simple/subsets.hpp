#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "mgmoments/core/random.hpp"

namespace mgmoments::samplers {

/// Draws subsets of a given size, each as likely as any other, as strings of bits.
class Subsets {
 public:
  Subsets() {
    for (std::uint32_t bits = 0; bits < 1U << kMostListed; ++bits) {
      for (std::size_t all = std::bit_width(bits); all <= kMostListed; ++all) {
        ++choices_[all][std::popcount(bits)];
      }
    }
    for (std::size_t size = 0; size < kMostListed; ++size) {
      firsts_[size + 1] = firsts_[size] + choices_[kMostListed][size];
    }
    std::array next = firsts_;
    for (std::uint16_t bits = 0; bits < 1U << kMostListed; ++bits) {
      listed_[next[std::popcount(bits)]++] = bits;
    }
  }

  /// The calling thread's, ready for as many things as those words have bits.
  static Subsets& for_words(std::size_t words) {
    thread_local const auto own = std::make_unique<Subsets>();
    own->bits_.resize(std::max(own->bits_.size(), words + 2));
    return *own;
  }

  /// `size` ones among the first `all` bits. The rest, to a word past the last, are anything.
  [[gnu::always_inline]] const std::uint64_t* draw(std::uint32_t all, std::uint32_t size,
                                                   RandomStream& random) {
    std::uint64_t* const bits = bits_.data();
    if (all <= kMostListed) {
      bits[0] = listed_[firsts_[size] + random.below(choices_[all][size])];
      return bits;
    }
    // Independent bits favour no subset, and nor does setting or clearing some at random.
    const std::uint32_t fewer = std::min(size, all - size);
    const std::uint32_t words = (all + 63) / 64;
    const std::uint32_t odds = ((fewer << kOddsBits) + all / 4) / all;
    std::int64_t missing = fewer;
    for (std::uint32_t word = 0; word < words; ++word) {
      std::uint64_t ones = 0;
      for (int digit = std::countr_zero(odds); digit < kOddsBits; ++digit) {
        const std::uint64_t coins = random();
        ones = (ones & coins) | ((ones | coins) & -std::uint64_t{odds >> digit & 1});
      }
      bits[word] = word + 1 < words ? ones : ones >> (64 * words - all);
      missing -= std::popcount(bits[word]);
    }
    const std::uint64_t wanted = missing > 0 ? 1 : 0;
    for (auto left = static_cast<std::uint64_t>(missing > 0 ? missing : -missing); left > 0;) {
      const std::uint64_t place = random.below(all);
      const std::uint64_t flipped = (bits[place / 64] >> place % 64 & 1) ^ wanted;
      bits[place / 64] ^= flipped << place % 64;
      left -= flipped;
    }
    const std::uint64_t inverted = -std::uint64_t{fewer != size};
    for (std::uint32_t word = 0; word < words; ++word) bits[word] ^= inverted;
    return bits;
  }

 private:
  static constexpr std::size_t kMostListed = 14;
  static constexpr int kOddsBits = 4;

  /// All subsets, by size and then by value, so that those of fewer things come first.
  std::array<std::uint16_t, 1U << kMostListed> listed_{};
  std::array<std::uint32_t, kMostListed + 1> firsts_{};
  std::array<std::array<std::uint32_t, kMostListed + 1>, kMostListed + 1> choices_{};
  std::vector<std::uint64_t> bits_;
};

}  // namespace mgmoments::samplers
