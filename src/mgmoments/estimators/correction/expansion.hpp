#pragma once

#include <vector>

#include "mgmoments/estimators/free_parts.hpp"

namespace mgmoments::estimators {

/// How the degrees hem each entry in, were the other entries Gaussian.
struct Damping {
  ClassMatrix precision;  ///< h
  ClassMatrix leverage;   ///< v h: the share of an entry's variance that the degrees take away
  ClassMatrix curvature;  ///< c = h / (1 - v h)
};

/// What fixing the degrees exactly does to independent entries, as the first terms of
/// the Edgeworth series. docs/estimators.md derives them.
struct Expansion {
  ClassMatrix first_order;   ///< of the mean; its rows sum to 0
  ClassMatrix second_order;  ///< likewise
  ClassMatrix variance;      ///< to the same order
  Damping damping;
};

/// Takes the fitted means of a part. Sizes stand in for those of its classes: they are 1 or more
/// and need not be whole, but the last is. A cell with twins counts by its share of other pairs,
/// which is exact for classes of one. Takes time cubic in the classes.
Expansion expand(const FreePart& part, const std::vector<double>& sizes, const ClassMatrix& means,
                 const ClassMatrix& shares = {});

/// The damping alone, for the part's own classes, at a small share of that time.
Damping damping_of(const FreePart& part, const ClassMatrix& means);

}  // namespace mgmoments::estimators
