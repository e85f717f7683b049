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

/// Where the cells of a table lie: in a packed triangle, in which (a, b) is (b, a), or in a
/// rectangle. Either way the cells of a row are contiguous, from column 0 on.
struct PairLayout {
  std::size_t side = 0;       ///< every row lies below this
  std::size_t first_row = 0;  ///< of a rectangle
  std::size_t columns = 0;    ///< of a rectangle; 0 for a triangle

  constexpr bool is_triangle() const { return columns == 0; }
  constexpr std::size_t size() const {
    return is_triangle() ? triangle_size(side) : (side - first_row) * columns;
  }
  constexpr std::size_t index(std::size_t a, std::size_t b) const {
    return is_triangle() ? triangle_index(a, b) : (a - first_row) * columns + b;
  }

  bool operator==(const PairLayout&) const = default;
};

/// One value for each pair of classes, or of nodes. ClassPairs makes those of classes.
template <typename T>
class PairTable {
 public:
  PairTable() = default;
  explicit PairTable(const PairLayout& layout, const T& fill = T{})
      : layout_(layout), cells_(layout.size(), fill) {}
  /// A triangle.
  explicit PairTable(std::size_t side, const T& fill = T{})
      : PairTable(PairLayout{.side = side}, fill) {}

  const PairLayout& layout() const { return layout_; }
  std::size_t side() const { return layout_.side; }
  bool empty() const { return layout_.side == 0; }

  T& operator()(std::size_t a, std::size_t b) { return cells_[layout_.index(a, b)]; }
  const T& operator()(std::size_t a, std::size_t b) const { return cells_[layout_.index(a, b)]; }

  std::vector<T>& cells() { return cells_; }
  const std::vector<T>& cells() const { return cells_; }

 private:
  PairLayout layout_;
  std::vector<T> cells_;
};

}  // namespace mgmoments
