#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "mgmoments/estimators/solver/fit.hpp"

namespace mgmoments::estimators {

/// A few classes that stand in for all, since omega2's corrections are smooth in the two degrees.
/// The largest degrees of each side are all knots, as are those where the free entries change. The
/// others have one for every tenth or so.
class Knots {
 public:
  Knots(const FreePart& part, const Fit& fit);

  /// The class of each knot, ascending.
  const std::vector<std::size_t>& classes() const { return classes_; }
  /// The same of a row of their table, which may be that of the loops.
  std::size_t class_of(std::size_t knot) const {
    return knot < classes_.size() ? classes_[knot] : places_.size() - 1;
  }
  /// Only nested simple graphs have so many, and each correction takes their cube.
  bool are_too_many() const {
    return stand_in_.model.is_simple() && classes_.size() > (stand_in_.has_sides() ? 320 : 250);
  }
  bool skips_classes() const { return skips_classes_; }
  /// Nodes between two knots are shared out to them, which keeps their number.
  const std::vector<double>& sizes() const { return sizes_; }

  /// The geometry of the knots' pairs. A class of one has pairs of its own once it stands in for
  /// its neighbours.
  ClassPairs pairs() const { return ClassPairs(rounded_up_, stand_in_.model, stand_in_.columns); }
  /// The fitted means of those pairs.
  const ClassMatrix& means() const { return means_; }
  /// The share of each cell's pairs of nodes that are not twins. Empty if there are none.
  const ClassMatrix& shares() const { return shares_; }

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

  /// The same for the first cells of a row, which is quicker.
  void interpolate_row(const ClassMatrix& values, std::size_t a, std::span<double> row) const;
  /// value(a, b, interpolated) for each cell of the part.
  template <typename Value>
  ClassMatrix interpolate_all(const FreePart& part, const ClassMatrix& values, Value value) const {
    ClassMatrix matrix = part.pairs().table(kNoPair);
    for (std::size_t a = part.columns; a < matrix.side(); ++a) {
      const std::span row(&matrix(a, 0), part.pairs().row_end(a));
      interpolate_row(values, a, row);
      for (std::size_t b = 0; b < row.size(); ++b) row[b] = value(a, b, row[b]);
    }
    return matrix;
  }

 private:
  struct Place {
    std::size_t below = 0;
    std::size_t above = 0;  // the same at a knot
    double fraction = 0;
  };

  bool stands_alone(const FreePart& part, std::size_t knot) const;
  void share_out_twins(const FreePart& part);
  double fitted_mean(const FreePart& part, const Fit& fit, std::size_t row,
                     std::size_t column) const;

  std::vector<std::size_t> classes_;
  bool skips_classes_;
  std::vector<double> sizes_;
  std::vector<DegreeClass> rounded_up_;
  FreePart stand_in_;
  ClassMatrix means_;
  ClassMatrix shares_;
  std::vector<Place> places_;  // by class, and then that of the loops
};

}  // namespace mgmoments::estimators
