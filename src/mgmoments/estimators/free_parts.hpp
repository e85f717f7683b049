#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "mgmoments/core/entry_law.hpp"
#include "mgmoments/estimators/class_pairs.hpp"
#include "mgmoments/estimators/estimate.hpp"

namespace mgmoments::estimators {

/// Nodes that are tied together by entries on which the graphs differ.
struct FreePart {
  enum class Cell : std::uint8_t { kFree, kApart, kJoined };

  Model model;
  /// In the input's order. Their degrees count only the edges that are not forced.
  std::vector<DegreeClass> classes;
  PairTable<Cell> cells = {};  ///< empty if all are free
  /// Whether each free entry joins two sides, so that one degree follows from the others.
  bool two_sided = false;

  ClassPairs pairs() const { return ClassPairs(classes); }
  EntryLaw law() const { return EntryLaw(model); }
  bool is_free(std::size_t a, std::size_t b) const {
    return cells.empty() || cells(a, b) == Cell::kFree;
  }
  /// With the forced edges among its own nodes, a part is a degree sequence like any other.
  std::vector<DegreeClass> with_forced_edges() const;
};

/// A space less what all its graphs share, with the way back. Its graphs are the choices of one
/// graph for each part. The multigraphs of (70000, 70000, 2, 2) leave (2, 2, 2, 2).
class FreeParts {
 public:
  enum class Forced { kRemoved, kKept };

  /// `space` must outlive this. Only multigraphs can keep their forced edges, and then lose their
  /// isolated nodes alone. Throws TooLarge past kMaxClasses.
  explicit FreeParts(const GraphSpace& space, Forced forced = Forced::kRemoved);

  /// None for a single graph, and else one for multigraphs.
  const std::vector<FreePart>& parts() const { return parts_; }

  /// From each part's moments, which are 0 where it is not free, to the input's.
  Moments restore(std::vector<Moments> of_parts) const;
  /// The same for bounds on their errors. A part without any is exact.
  Moments restore_bounds(std::vector<Moments> of_parts) const;
  /// Each part's tail is asked only for free entries, and weights from 1 to their smaller degree.
  TailFunction restore(std::vector<TailFunction> of_parts) const;

 private:
  struct Place {
    std::size_t part = 0;
    std::size_t index = 0;  // among its classes
  };

  void split_multigraph();
  void split_simple();
  Degree forced_weight(std::size_t a, std::size_t b) const;
  bool leaves_all() const;
  /// Each cell is combine(forced weight, the part's value or 0).
  ClassMatrix gather(const std::vector<Moments>& of_parts, ClassMatrix Moments::* field,
                     double (*combine)(double, double)) const;

  const GraphSpace* space_;
  Forced forced_;
  std::vector<FreePart> parts_;
  std::vector<std::optional<Place>> places_;  // by class: none if its whole row is fixed
};

}  // namespace mgmoments::estimators
