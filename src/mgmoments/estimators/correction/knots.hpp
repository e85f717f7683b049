#pragma once

#include <cstddef>
#include <vector>

#include "mgmoments/estimators/solver/fit.hpp"

namespace mgmoments::estimators {

/// A few classes that stand in for all, since omega2's corrections are smooth in the two degrees.
/// The largest degrees are all knots, as are those where the free entries change. The others have
/// one for every tenth or so.
class Knots {
 public:
  Knots(const FreePart& part, const Fit& fit);

  /// The class of each knot, ascending.
  const std::vector<std::size_t>& classes() const { return classes_; }
  /// Only nested simple graphs have so many, and each correction takes their cube.
  bool are_too_many() const { return stand_in_.model.is_simple() && classes_.size() > 250; }
  bool skips_classes() const { return classes_.size() < places_.size(); }
  /// Nodes between two knots are shared out to them, which keeps their number.
  const std::vector<double>& sizes() const { return sizes_; }

  /// The geometry of the knots' pairs. A class of one has pairs of its own once it stands in for
  /// its neighbours.
  ClassPairs pairs() const { return ClassPairs(rounded_up_); }
  /// The fitted means of those pairs.
  const ClassMatrix& means() const { return means_; }

  /// The knots with whole sizes, as a part whose row sums are near its degrees. Those means tell
  /// where it is free.
  const FreePart& stand_in() const { return stand_in_; }

  /// For two classes, from values at pairs of knots: linear in each.
  double interpolate(const ClassMatrix& values, std::size_t a, std::size_t b) const {
    const Place& row = places_[a];
    const Place& column = places_[b];
    const auto along = [&](std::size_t knot) {
      const double low = values(knot, column.below);
      return low + column.fraction * (values(knot, column.above) - low);
    };
    const double low = along(row.below);
    return low + row.fraction * (along(row.above) - low);
  }

  /// The same as a function of two classes, which is quicker when asked row by row. This and
  /// `values` must outlive it.
  auto row_by_row(const ClassMatrix& values) const {
    return [this, &values, current = places_.size(), across = std::vector<double>(classes_.size())](
               std::size_t a, std::size_t b) mutable {
      if (a != current) {
        const Place& row = places_[current = a];
        for (std::size_t knot = 0; knot < across.size(); ++knot) {
          const double low = values(row.below, knot);
          across[knot] = low + row.fraction * (values(row.above, knot) - low);
        }
      }
      const Place& column = places_[b];
      return across[column.below] + column.fraction * (across[column.above] - across[column.below]);
    };
  }

 private:
  struct Place {
    std::size_t below = 0;
    std::size_t above = 0;  // the same at a knot
    double fraction = 0;
  };

  std::vector<std::size_t> classes_;
  std::vector<double> sizes_;
  std::vector<DegreeClass> rounded_up_;
  FreePart stand_in_;
  ClassMatrix means_;
  std::vector<Place> places_;  // by class
};

}  // namespace mgmoments::estimators
