// The sums of one cell's groups, rounded so that each takes a byte in a file.
#pragma once

#include <cstddef>
#include <span>

namespace mgmoments::samplers {

/// Rounds each sum to one of 256 evenly spaced floats, which moves it by under 1/250 of their range
/// or by their last two bits. The least one keeps all its other bits, and so do all that equal it,
/// as those of a rare pair do. They must be a multiple of four in number.
void coarsen(std::span<float> sums);

constexpr std::size_t packed_size(std::size_t sums) {
  return sums > 0 ? sizeof(float) + 1 + sums : 0;
}

/// Without loss, if the sums have been coarsened.
void pack(std::span<const float> sums, std::byte* packed);
void unpack(const std::byte* packed, std::span<float> sums);

}  // namespace mgmoments::samplers
