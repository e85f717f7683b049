#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "mgmoments/analysis/statistics/scratch.hpp"

namespace mgmoments::analysis {

/// A matrix of bits, all 0 at first.
class BitRows {
 public:
  /// Rows of this many words or more are whole vectors, on any processor.
  static constexpr std::size_t kVectorWords = 8;

  static constexpr std::size_t words_for(std::size_t columns) {
    const std::size_t words = (columns + 63) / 64;
    return 2 * words <= kVectorWords ? words
                                     : (words + kVectorWords - 1) / kVectorWords * kVectorWords;
  }

  BitRows(std::size_t rows, std::size_t columns)
      : rows_(rows), words_(words_for(columns)), bits_(rows * words_) {}

  std::size_t rows() const { return rows_; }
  std::size_t words() const { return words_; }
  const std::uint64_t* row(std::size_t index) const { return bits_.data() + index * words_; }

  /// Sets the bit at place(item), a row and a column, for each item.
  template <typename Items, typename Place>
  void set_each(const Items& items, Place place) {
    std::uint64_t* const bits = bits_.data();
    const std::size_t words = words_;  // a copy, which the stores below cannot alias
    for (const auto& item : items) {
      const auto [at, column] = place(item);
      bits[at * words + column / 64] |= std::uint64_t{1} << column % 64;
    }
  }

 private:
  std::size_t rows_;
  std::size_t words_;
  Scratch<std::uint64_t> bits_;
};

/// How many columns one row shares with each of the rows from `first` on.
void count_shared_bits(const BitRows& bits, std::size_t row, std::size_t first,
                       std::span<std::uint32_t> shared);

/// The square of that number, summed over all pairs of rows.
std::uint64_t sum_squared_shared_bits(const BitRows& bits);

/// Of the graph in which row i has a bit for each neighbour below i.
std::uint64_t count_bit_triangles(const BitRows& lower);

}  // namespace mgmoments::analysis
