// Random choices with the same bits on every machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "mgmoments/core/random.hpp"

namespace mgmoments::samplers {

/// Uniform between 0 and 1, and never either.
inline double random_unit(RandomStream& random) {
  return (static_cast<double>(static_cast<std::int64_t>(random() >> 12)) + 0.5) * 0x1p-52;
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
