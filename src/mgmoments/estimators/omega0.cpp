#include "mgmoments/estimators/omega0.hpp"

#include <algorithm>

#include "mgmoments/estimators/class_pairs.hpp"

namespace mgmoments::estimators {

Moments omega0(const DegreeSequence& degrees) {
  check_class_count(degrees);
  const Classes classes = degrees.classes();
  const auto stubs = static_cast<double>(std::max<Degree>(1, degrees.degree_sum()));
  Moments moments;
  moments.omega = tabulate(classes, [&](std::size_t a, std::size_t b) {
    return static_cast<double>(classes[a].degree * classes[b].degree) / stubs;
  });
  return moments;
}

}  // namespace mgmoments::estimators
