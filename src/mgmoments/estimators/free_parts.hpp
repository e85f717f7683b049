#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "mgmoments/estimators/estimate.hpp"
#include "mgmoments/estimators/free_part.hpp"

namespace mgmoments::estimators {

/// A space less what all its graphs share, with the way back. Its graphs are the choices of one
/// graph for each part. The multigraphs of (70000, 70000, 2, 2) leave (2, 2, 2, 2).
class FreeParts {
 public:
  /// What becomes of the edges that an entry always has, where it may also have more. Stub matching
  /// keeps them, since they change the odds of the next.
  enum class Forced { kRemoved, kKept };

  using OfPart = std::function<const ClassMatrix&(std::size_t part)>;

  /// `space` must outlive this. Throws TooLarge past kMaxClasses.
  explicit FreeParts(const GraphSpace& space, Forced forced = Forced::kRemoved);

  /// None for a single graph. Only simple graphs can have several.
  const std::vector<FreePart>& parts() const { return parts_; }
  /// Whether the one part has the input's own table.
  bool leaves_all() const;

  /// From each part's moments, which are 0 where it is not free, to the input's.
  Moments restore(std::vector<Moments> of_parts) const;
  ClassMatrix restore_means(const OfPart& means) const;
  /// The same for bounds on their errors. A part without any is exact.
  Moments restore_bounds(std::vector<Moments> of_parts) const;
  /// Each part's tail is asked only for free entries, and weights from 1 to their limit.
  TailFunction restore(std::vector<TailFunction> of_parts) const;

 private:
  struct Place {
    std::size_t part = 0;
    std::size_t index = 0;  // among its classes
  };
  /// Where a cell of the input went.
  struct Entry {
    Degree forced = 0;
    bool is_free = false;
    std::size_t part = 0;
    std::size_t a = 0;
    std::size_t b = 0;
  };
  struct Groups;

  Groups find_groups() const;
  std::vector<Degree> degrees_left(Groups& groups) const;
  void add_part(const Groups& groups, std::size_t group, const std::vector<Degree>& left);
  void mark_fixed_cells(FreePart& part, const std::vector<std::size_t>& margins) const;
  Entry entry_of(std::size_t a, std::size_t b) const;
  /// Each cell is combine(forced weight, the part's value or 0). That of a free entry with no
  /// forced weight must be its value.
  ClassMatrix gather(const OfPart& of_part, double (*combine)(double, double)) const;
  /// The same for each moment in turn, freeing the parts' as it goes.
  Moments gather(std::vector<Moments> of_parts,
                 std::array<double (*)(double, double), 3> combine) const;

  const GraphSpace* space_;
  bool removes_least_;  // of free entries
  std::vector<FreePart> parts_;
  std::vector<std::optional<Place>> places_;  // by margin: none if all its entries are fixed
};

}  // namespace mgmoments::estimators
