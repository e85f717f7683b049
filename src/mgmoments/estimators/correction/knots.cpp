#include "mgmoments/estimators/correction/knots.hpp"

namespace mgmoments::estimators {
namespace {

constexpr std::size_t kLargestKept = 16;
constexpr double kKnotSpacing = 1.1;

}  // namespace

Knots::Knots(Classes classes) {
  const auto degree = [&](std::size_t a) { return static_cast<double>(classes[a].degree); };
  for (std::size_t a = 0; a < classes.size(); ++a) {
    if (a == 0 || a + kLargestKept >= classes.size() ||
        degree(a + 1) > kKnotSpacing * degree(classes_.back())) {
      classes_.push_back(a);
    }
  }
  sizes_.resize(classes_.size());
  std::size_t above = 0;
  for (std::size_t a = 0; a < classes.size(); ++a) {
    if (classes_[above] < a) ++above;
    Place place{above, above, 0};
    if (classes_[above] != a) {
      const double low = degree(classes_[--place.below]);
      place.fraction = (degree(a) - low) / (degree(classes_[above]) - low);
    }
    sizes_[place.below] += (1 - place.fraction) * static_cast<double>(classes[a].size);
    sizes_[place.above] += place.fraction * static_cast<double>(classes[a].size);
    places_.push_back(place);
  }
}

}  // namespace mgmoments::estimators
