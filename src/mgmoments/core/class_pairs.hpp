#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "mgmoments/core/symmetric_matrix.hpp"

namespace mgmoments {

using Degree = std::int64_t;

/// The nodes that share one degree. They are exchangeable, so they share all their moments.
struct DegreeClass {
  Degree degree = 0;
  std::size_t size = 0;

  bool operator==(const DegreeClass&) const = default;
};

/// One value for each pair of classes, describing two different nodes of them.
template <typename T>
using PairTable = SymmetricMatrix<T>;

using ClassMatrix = PairTable<double>;

/// What a ClassMatrix holds where no such pair exists: in the own cell of a class of one.
inline constexpr double kNoPair = std::numeric_limits<double>::quiet_NaN();

/// The geometry of the pairs of some classes, which must outlive it: which cells there are, and
/// which pairs of nodes each stands for.
class ClassPairs {
 public:
  explicit ClassPairs(std::span<const DegreeClass> classes) : classes_(classes) {}

  /// How many nodes of class b differ from a given node of class a.
  double partners(std::size_t a, std::size_t b) const {
    return static_cast<double>(classes_[b].size - (a == b ? 1 : 0));
  }

  /// Unordered pairs of distinct nodes with one in each class: 0 within a class of one.
  std::uint64_t count(std::size_t a, std::size_t b) const {
    const std::uint64_t size = classes_[a].size;
    return a == b ? size * (size - 1) / 2 : size * classes_[b].size;
  }

  /// Each cell that holds a pair of nodes lies in one row: it is (a, b) with b below this.
  std::size_t row_end(std::size_t a) const { return classes_[a].size > 1 ? a + 1 : a; }

  /// Calls visit(a, b) for each cell that holds a pair of nodes, row by row.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::size_t a = 0; a < classes_.size(); ++a) {
      for (std::size_t b = 0, end = row_end(a); b < end; ++b) visit(a, b);
    }
  }

  template <typename T>
  PairTable<T> table(const T& fill) const {
    return PairTable<T>(classes_.size(), fill);
  }

  /// value(a, b) for each such cell, and kNoPair elsewhere.
  template <typename Value>
  ClassMatrix tabulate(Value value) const {
    ClassMatrix matrix = table(kNoPair);
    for_each([&](std::size_t a, std::size_t b) { matrix(a, b) = value(a, b); });
    return matrix;
  }

 private:
  std::span<const DegreeClass> classes_;
};

}  // namespace mgmoments
