#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "mgmoments/core/model.hpp"
#include "mgmoments/core/pair_table.hpp"

namespace mgmoments {

using Degree = std::int64_t;

/// The nodes that share their degrees and their side. They are exchangeable, so they share all
/// their moments.
struct DegreeClass {
  Degree degree = 0;  ///< a node's ends of edges, in either direction
  std::size_t size = 0;
  /// Those of them that are targets: all at a bipartite column, and none in an undirected graph.
  Degree in_degree = 0;

  Degree out_degree() const { return degree - in_degree; }

  bool operator==(const DegreeClass&) const = default;
};

using ClassMatrix = PairTable<double>;

/// What a ClassMatrix holds where no such pair exists: in the own cell of a class of one.
inline constexpr double kNoPair = std::numeric_limits<double>::quiet_NaN();

/// The geometry of the pairs of K classes, which must outlive it: which cells there are, and which
/// pairs of nodes each stands for.
///
///     shape        the cell (a, b)
///     undirected   is (b, a) too. Loops, if kept, have a row of their own: (K, b) is class b's.
///     directed     runs from class a to class b. Loops, if kept, are pairs of (a, a) like any
///     other. bipartite    has a class of rows for a, and one of columns for b. The columns' come
///     first.
class ClassPairs {
 public:
  explicit ClassPairs(std::span<const DegreeClass> classes, const Model& model = kMultigraphs,
                      std::size_t column_classes = 0)
      : classes_(classes), model_(model), column_classes_(column_classes) {}

  PairLayout layout() const {
    const std::size_t all = classes_.size();
    if (model_.is_undirected()) return {.side = all + (model_.has_loops() ? 1 : 0)};
    return {all, column_classes_, model_.is_directed() ? all : column_classes_};
  }

  /// The row of an undirected model's loops, which is no class.
  std::size_t loop_row() const { return classes_.size(); }

  /// How many nodes of class b a given node of class a may be joined to, apart from that row.
  double partners(std::size_t a, std::size_t b) const {
    return static_cast<double>(classes_[b].size - (a == b && !model_.is_table() ? 1 : 0));
  }

  /// The pairs of nodes that a cell stands for. They are ordered only if the model is directed.
  std::uint64_t count(std::size_t a, std::size_t b) const {
    if (a == loop_row()) return b == a ? 0 : classes_[b].size;
    const std::uint64_t size = classes_[a].size;
    if (a != b || model_.is_table()) return size * classes_[b].size;
    return size * (size - 1) / (model_.is_undirected() ? 2 : 1);
  }

  /// Each cell lies in one row: it is (a, b) with b below this. All of those hold a pair of nodes,
  /// but for a directed class of one with itself.
  std::size_t row_end(std::size_t a) const {
    if (model_.is_undirected()) return a != loop_row() && classes_[a].size > 1 ? a + 1 : a;
    return model_.is_directed() ? classes_.size() : a < column_classes_ ? 0 : column_classes_;
  }

  /// Calls visit(a, b) for each cell that holds a pair of nodes: of one row, or row by row.
  template <typename Visit>
  void for_each_in_row(std::size_t a, Visit&& visit) const {
    const std::size_t end = row_end(a);
    const std::size_t gap = model_.is_directed() && count(a, a) == 0 ? a : end;
    for (std::size_t b = 0; b < gap; ++b) visit(a, b);
    for (std::size_t b = gap + 1; b < end; ++b) visit(a, b);
  }
  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::size_t a = 0, end = layout().side; a < end; ++a) for_each_in_row(a, visit);
  }

  /// The classes of a cell's source and target.
  std::array<std::size_t, 2> classes_of(std::size_t a, std::size_t b) const {
    return {a == loop_row() ? b : a, b};
  }

  /// A margin is a sum that the model fixes, at each node of a class. A directed class a has two:
  /// its out-degree is margin a, and its in-degree margin K + a. Any other class is its one margin.
  std::size_t margin_count() const { return classes_.size() * (model_.is_directed() ? 2 : 1); }
  DegreeClass margin(std::size_t index) const {
    const DegreeClass& nodes = classes_[index < classes_.size() ? index : index - classes_.size()];
    if (!model_.is_directed()) return {nodes.degree, nodes.size};
    return {index < classes_.size() ? nodes.out_degree() : nodes.in_degree, nodes.size};
  }
  /// The two margins that each edge of a cell adds to, which may be one margin twice.
  std::array<std::size_t, 2> margins_of(std::size_t a, std::size_t b) const {
    return {a == loop_row() ? b : a, model_.is_directed() ? classes_.size() + b : b};
  }

  template <typename T>
  PairTable<T> table(const T& fill) const {
    return PairTable<T>(layout(), fill);
  }

  /// value(a, b) for each cell that holds a pair of nodes, and kNoPair elsewhere.
  template <typename Value>
  ClassMatrix tabulate(Value value) const {
    ClassMatrix matrix = table(kNoPair);
    for_each([&](std::size_t a, std::size_t b) { matrix(a, b) = value(a, b); });
    return matrix;
  }

 private:
  std::span<const DegreeClass> classes_;
  Model model_;
  std::size_t column_classes_;
};

}  // namespace mgmoments
