#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "mgmoments/core/large_vector.hpp"
#include "mgmoments/core/symmetric_matrix.hpp"

namespace mgmoments::samplers {

/// Node v has colour v % kColours. The controls count only the swaps whose third and fourth nodes
/// differ in colour, so those never coincide and no common neighbours need counting.
inline constexpr std::size_t kColours = 8;

/// What is summed over the pairs of a cell. V is the weight less Partition::least_weight and
/// X = [W > 0]. A counts the swaps that raise the pair, and Y X those that lower it, so each
/// control A g(V + 1) - Y X g(V) has mean zero. docs/methods.md derives them.
enum Sum : std::size_t {
  kWeight,           ///< V
  kPresence,         ///< X
  kSquare,           ///< V^2
  kWeightControl,    ///< g(v) = v
  kPresenceControl,  ///< g(v) = 1
  kSquareControl,    ///< g(v) = v^2
  kSumCount,
};

/// The running sums of one block of chains, for each pair of parts.
///
/// Every term is an integer. They are held in doubles, where they are exact up to 2^53 and, unlike
/// 64-bit integers, cannot overflow at degree 10^9. Each sum belongs to one block, which adds in a
/// fixed order, so not even that rounding depends on threads or vector width.
class Tally {
 public:
  struct Shape {
    std::size_t parts = 0;
    std::size_t chains = 0;
    bool controls = false;
    /// Halves the sums that only chi and sigma need: chain c shares them with c + chains / 2.
    bool paired = false;
  };

  explicit Tally(const Shape& shape);

  /// The memory that a tally of this shape takes.
  static std::size_t bytes_needed(const Shape& shape);

  const Shape& shape() const { return shape_; }

  /// How many separate copies of a sum a cell has. Chain c adds to copy c % groups(sum).
  std::size_t groups(Sum sum) const { return groups_[sum]; }
  /// Where in a cell a chain adds.
  std::size_t slot(Sum sum, std::size_t chain) const { return first_[sum] + chain % groups_[sum]; }

  double* cell(std::size_t a, std::size_t b) { return &sums_[triangle_index(a, b) * stride_]; }
  const double* cell(std::size_t a, std::size_t b) const {
    return &sums_[triangle_index(a, b) * stride_];
  }

  /// With controls, for each chain: the neighbours of another colour, summed over a part's nodes.
  double* crossings(std::size_t part) { return &sums_[crossings_ + part * shape_.chains]; }
  const double* crossings(std::size_t part) const {
    return &sums_[crossings_ + part * shape_.chains];
  }

  void clear();
  std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(sums_)); }

 private:
  Shape shape_;
  std::array<std::size_t, kSumCount> groups_{};
  std::array<std::size_t, kSumCount> first_{};
  std::size_t stride_ = 0;
  std::size_t crossings_ = 0;
  LargeVector<double> sums_;
};

}  // namespace mgmoments::samplers
