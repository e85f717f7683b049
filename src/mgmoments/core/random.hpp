#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>

namespace mgmoments {

/// Why a stream is drawn, so that no two uses of one seed share numbers. The values key the
/// streams.
enum class Purpose : std::uint32_t {
  kStart = 0,
  kMoves = 1,
  kSchedule = 2,
  kGenerator = 3,
  kCommunities = 4,
  kProfile = 6,
  kTest = 7,
};

/// xoshiro256++ (Blackman and Vigna, ACM TOMS 47(4), 2021), for Boost.Random's distributions.
/// Streams with different keys are independent. Trivially copyable, so it saves as bytes.
class RandomStream {
 public:
  using result_type = std::uint64_t;

  RandomStream(std::uint64_t seed, std::uint64_t index, Purpose purpose);
  explicit RandomStream(const std::array<std::uint64_t, 4>& state) : state_(state) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  result_type operator()() {
    auto& [s0, s1, s2, s3] = state_;
    const result_type result = std::rotl(s0 + s3, 23) + s0;
    const result_type shifted = s1 << 17;
    s2 ^= s0;
    s3 ^= s1;
    s1 ^= s2;
    s0 ^= s3;
    s2 ^= shifted;
    s3 = std::rotl(s3, 45);
    return result;
  }

  /// Exactly uniform below `bound` (Lemire, ACM TOMACS 29(1), 2019). For hot loops, and wherever
  /// the bits must not depend on Boost's version.
  std::uint64_t below(std::uint64_t bound) {
    __uint128_t product = static_cast<__uint128_t>((*this)()) * bound;
    if (static_cast<std::uint64_t>(product) < bound) [[unlikely]] {
      const std::uint64_t excess = -bound % bound;
      while (static_cast<std::uint64_t>(product) < excess) {
        product = static_cast<__uint128_t>((*this)()) * bound;
      }
    }
    return static_cast<std::uint64_t>(product >> 64);
  }

 private:
  std::array<std::uint64_t, 4> state_{};
};

}  // namespace mgmoments
