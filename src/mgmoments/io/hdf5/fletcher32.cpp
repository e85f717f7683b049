#include "mgmoments/io/hdf5/fletcher32.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace mgmoments::io::hdf5 {
namespace {

/// HDF5 carries end-around, which takes multiples of 65535, other than 0, to 65535.
std::uint64_t fold_carries(std::uint64_t sum) {
  return sum == 0 ? 0 : (sum - 1) % 65535 + 1;
}

}  // namespace

std::uint32_t fletcher32(std::span<const std::byte> bytes) {
  constexpr std::size_t kColumns = 8;
  constexpr std::size_t kRowBytes = 2 * kColumns;
  constexpr std::size_t kMostRows = 256;  // before a column's sum of sums could pass 32 bits
  std::uint64_t sum = 0;
  std::uint64_t sum_of_sums = 0;
  while (bytes.size() >= kRowBytes) {
    const std::size_t rows = std::min(kMostRows, bytes.size() / kRowBytes);
    std::array<std::uint32_t, kColumns> sums{};
    std::array<std::uint32_t, kColumns> sums_of_sums{};
    for (std::size_t row = 0; row < rows; ++row) {
      std::array<std::uint16_t, kColumns> words{};
      std::memcpy(words.data(), &bytes[row * kRowBytes], kRowBytes);
      for (std::size_t column = 0; column < kColumns; ++column) {
        sums[column] += words[column];
        sums_of_sums[column] += sums[column];
      }
    }
    sum_of_sums += rows * kColumns * sum;
    for (std::size_t column = 0; column < kColumns; ++column) {
      sum += sums[column];
      sum_of_sums += kColumns * sums_of_sums[column] - column * sums[column];
    }
    sum = fold_carries(sum);
    sum_of_sums = fold_carries(sum_of_sums);
    bytes = bytes.subspan(rows * kRowBytes);
  }
  for (std::size_t first = 0; first < bytes.size(); first += 2) {
    std::uint16_t word = 0;
    std::memcpy(&word, &bytes[first], std::min<std::size_t>(2, bytes.size() - first));
    sum += word;
    sum_of_sums += sum;
  }
  // The words are big-endian, and swapping their bytes multiplies by 256 modulo 65535.
  constexpr std::uint64_t kSwap = std::endian::native == std::endian::little ? 256 : 1;
  return static_cast<std::uint32_t>(fold_carries(kSwap * sum_of_sums) << 16 |
                                    fold_carries(kSwap * sum));
}

}  // namespace mgmoments::io::hdf5
