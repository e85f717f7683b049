#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "mgmoments/core/entry_law.hpp"
#include "mgmoments/estimators/class_pairs.hpp"

namespace mgmoments::estimators {

/// Margins that are tied together by entries on which the graphs differ.
///
/// Whatever the model's shape, a part is undirected or bipartite. A directed node is a row and a
/// column, which are twins if they may not meet. Either way each cell (a, b) has b <= a.
struct FreePart {
  enum class Cell : std::uint8_t { kFree, kApart, kJoined };
  static constexpr std::size_t kNoTwin = std::numeric_limits<std::size_t>::max();

  Model model;
  /// Ascending on each side, the columns first. Their degrees leave out the forced edges.
  std::vector<DegreeClass> classes;
  std::size_t columns = 0;
  std::vector<std::size_t> twins = {};  ///< by class; empty if none has one
  PairTable<Cell> cells = {};           ///< of an undirected part; empty if all are free

  ClassPairs pairs() const { return ClassPairs(classes, model, columns); }
  EntryLaw law() const { return EntryLaw(model); }
  bool has_sides() const { return columns > 0; }
  /// Whether the solver and the series set its largest node apart: see HubSplit.
  bool has_hub() const { return !has_sides() && !model.has_loops(); }
  bool is_loop(std::size_t a) const { return a == classes.size(); }
  std::size_t twin_of(std::size_t a) const { return a < twins.size() ? twins[a] : kNoTwin; }

  /// As in ClassPairs, less the twins. This takes two classes in either order, of any sides.
  double partners(std::size_t a, std::size_t b) const {
    if (has_sides() && (a < columns) == (b < columns)) return 0;
    return pairs().partners(a, b) - (twin_of(a) == b ? 1 : 0);
  }
  std::uint64_t count(std::size_t a, std::size_t b) const {
    return pairs().count(a, b) - (twin_of(a) == b ? classes[a].size : 0);
  }
  bool is_free(std::size_t a, std::size_t b) const {
    if (twin_of(a) == b) return classes[a].size > 1;
    return cells.empty() || cells(a, b) == Cell::kFree;
  }
  /// The most that a cell's two degrees allow.
  Degree limit(std::size_t a, std::size_t b) const {
    return is_loop(a) ? classes[b].degree / 2 : std::min(classes[a].degree, classes[b].degree);
  }

  /// The nodes of an undirected graph with about as many pairs.
  double span() const;

  /// For a node of each class, the ends that it would have with one edge in each such cell.
  std::vector<double> ends_in(Cell kind) const;
  /// With the forced edges among its own nodes, a part is a degree sequence like any other.
  std::vector<DegreeClass> with_forced_edges() const;
};

/// A cell of a part's table, from its two classes in either order.
template <typename Table>
decltype(auto) either_way(Table& table, std::size_t a, std::size_t b) {
  return table(std::max(a, b), std::min(a, b));
}

}  // namespace mgmoments::estimators
