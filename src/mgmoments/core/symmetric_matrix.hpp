#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace mgmoments {

/// Cells in one triangle of a square matrix, diagonal included.
constexpr std::size_t triangle_size(std::size_t side) {
  return side * (side + 1) / 2;
}

/// Where (a, b) lies in a packed triangle: row max(a, b) holds columns 0 to itself, contiguously.
constexpr std::size_t triangle_index(std::size_t a, std::size_t b) {
  return triangle_size(std::max(a, b)) + std::min(a, b);
}

/// A symmetric matrix that stores one packed triangle.
template <typename T>
class SymmetricMatrix {
 public:
  SymmetricMatrix() = default;
  explicit SymmetricMatrix(std::size_t side, const T& fill = T{})
      : side_(side), cells_(triangle_size(side), fill) {}

  std::size_t side() const { return side_; }
  bool empty() const { return side_ == 0; }

  T& operator()(std::size_t a, std::size_t b) { return cells_[triangle_index(a, b)]; }
  const T& operator()(std::size_t a, std::size_t b) const { return cells_[triangle_index(a, b)]; }

  std::vector<T>& cells() { return cells_; }
  const std::vector<T>& cells() const { return cells_; }

 private:
  std::size_t side_ = 0;
  std::vector<T> cells_;
};

}  // namespace mgmoments
