#pragma once

#include <cstddef>
#include <span>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/core/moments.hpp"

namespace mgmoments::estimators {

/// Degree classes by ascending degree.
using Classes = std::span<const DegreeClass>;

/// How many nodes of class b differ from a given node of class a.
inline double partner_count(Classes classes, std::size_t a, std::size_t b) {
  return static_cast<double>(classes[b].size - (a == b ? 1 : 0));
}

/// Calls visit(a, b), with b <= a, for each pair of classes that holds a pair of nodes.
template <typename Visit>
void for_each_class_pair(Classes classes, Visit visit) {
  for (std::size_t a = 0; a < classes.size(); ++a) {
    const std::size_t end = classes[a].size > 1 ? a + 1 : a;
    for (std::size_t b = 0; b < end; ++b) visit(a, b);
  }
}

/// value(a, b) for each such pair, and kNoPair elsewhere.
template <typename Value>
ClassMatrix tabulate(Classes classes, Value value) {
  ClassMatrix matrix(classes.size(), kNoPair);
  for_each_class_pair(classes, [&](std::size_t a, std::size_t b) { matrix(a, b) = value(a, b); });
  return matrix;
}

Degree edge_count(Classes classes);
std::size_t node_count(Classes classes);

/// Throws TooLarge past kMaxClasses.
void check_class_count(const DegreeSequence& degrees);

}  // namespace mgmoments::estimators
