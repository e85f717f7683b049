// Random choices with the same bits on every machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "mgmoments/core/random.hpp"

namespace mgmoments::samplers {

/// Uniform between 0 and 1, and never either. The low 12 bits are not used.
inline double unit_of(std::uint64_t bits) {
  return (static_cast<double>(static_cast<std::int64_t>(bits >> 12)) + 0.5) * 0x1p-52;
}

inline double random_unit(RandomStream& random) {
  return unit_of(random());
}

/// A stream of its own, for a part of a chain's work.
inline RandomStream branch_off(RandomStream& seeds) {
  return RandomStream({seeds(), seeds(), seeds(), seeds()});
}

template <typename Range>
void shuffle_all(Range& items, RandomStream& stream) {
  RandomStream random = stream;  // which then stays in registers
  for (std::size_t left = items.size(); left > 1; --left) {
    std::swap(items[left - 1], items[random.below(left)]);
  }
  stream = random;
}

}  // namespace mgmoments::samplers
