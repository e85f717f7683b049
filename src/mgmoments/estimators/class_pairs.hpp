#pragma once

#include <cstddef>
#include <span>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/core/moments.hpp"

namespace mgmoments::estimators {

/// Degree classes by ascending degree.
using Classes = std::span<const DegreeClass>;

/// Calls visit(a, b), with b <= a, for each pair of classes that holds a pair of nodes.
template <typename Visit>
void for_each_class_pair(Classes classes, Visit visit) {
  ClassPairs(classes).for_each(visit);
}

/// value(a, b) for each such pair, and kNoPair elsewhere.
template <typename Value>
ClassMatrix tabulate(Classes classes, Value value) {
  return ClassPairs(classes).tabulate(value);
}

Degree edge_count(Classes classes);
std::size_t node_count(Classes classes);

/// Throws TooLarge past kMaxClasses or, with two sides, past as many pairs of classes.
void check_class_count(const DegreeSequence& degrees);

}  // namespace mgmoments::estimators
