#include "mgmoments/samplers/coarse_sums.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace mgmoments::samplers {
namespace {

using Four = float __attribute__((vector_size(16)));

Four four_at(const float* values) {
  Four four;
  std::memcpy(&four, values, sizeof four);
  return four;
}

struct Extremes {
  float least;
  float most;
};

Extremes extremes_of(std::span<const float> sums) {
  Four least = four_at(sums.data());
  Four most = least;
  for (std::size_t at = 4; at < sums.size(); at += 4) {
    const Four next = four_at(&sums[at]);
    least = next < least ? next : least;
    most = next > most ? next : most;
  }
  return {std::min({least[0], least[1], least[2], least[3]}),
          std::max({most[0], most[1], most[2], most[3]})};
}

constexpr int kMantissaBits = 23;

/// As a float holds it, of the least power of two that is at least `value`, and not subnormal.
std::uint32_t exponent_above(float value) {
  return std::max(
      1U, (std::bit_cast<std::uint32_t>(value) + (1U << kMantissaBits) - 1) >> kMantissaBits);
}

float power_of(std::uint32_t exponent) {
  return std::bit_cast<float>(exponent << kMantissaBits);
}

/// To a multiple of `step`, a power of two, of which it holds at most 2^22.
template <typename Value>
Value rounded(Value value, float step) {
  const float shift = 0x1.8p23F * step;
  return (value + shift) - shift;
}

}  // namespace

void coarsen(std::span<float> sums) {
  const auto [least, most] = extremes_of(sums);
  if (least == most) return;
  // Every multiple of `unit` near the sums is a float, so nothing below is rounded by accident.
  const float unit = power_of(exponent_above(std::max(most, -least) * 0x1p-22F));
  const float origin = rounded(least, unit);
  const float step = std::max(unit, power_of(exponent_above((most - origin) * (1.0F / 254))));
  for (std::size_t at = 0; at < sums.size(); at += 4) {
    const Four coarse = origin + rounded(four_at(&sums[at]) - origin, step);
    std::memcpy(&sums[at], &coarse, sizeof coarse);
  }
}

void pack(std::span<const float> sums, std::byte* packed) {
  const auto [least, most] = extremes_of(sums);
  const std::uint32_t exponent = exponent_above((most - least) / 255);
  std::memcpy(packed, &least, sizeof least);
  packed += sizeof least;
  *packed++ = static_cast<std::byte>(exponent);
  const float per_step = 1 / power_of(exponent);
  for (const float sum : sums) {
    *packed++ = static_cast<std::byte>(static_cast<std::int32_t>((sum - least) * per_step));
  }
}

void unpack(const std::byte* packed, std::span<float> sums) {
  float least = 0;
  std::memcpy(&least, packed, sizeof least);
  packed += sizeof least;
  const float step = power_of(std::to_integer<std::uint32_t>(*packed++));
  for (float& sum : sums) sum = least + step * static_cast<float>(std::to_integer<int>(*packed++));
}

}  // namespace mgmoments::samplers
