#include "mgmoments/estimators/correction/knots.hpp"

#include <cmath>

namespace mgmoments::estimators {
namespace {

constexpr std::size_t kLargestKept = 16;
constexpr double kDegreeSpacing = 1.1;
constexpr double kHubMeanSpacing = 1.25;
constexpr double kFugacitySpacing = 1.25;

// Whether the nodes of the classes a and a + 1 are free with the same other nodes.
bool has_like_neighbour(const FreePart& part, std::size_t a) {
  for (std::size_t b = 0; b < part.cells.side(); ++b) {
    const std::size_t first = part.pairs().count(a, b) > 0 ? a : a + 1;
    const std::size_t second = part.pairs().count(a + 1, b) > 0 ? a + 1 : a;
    if (part.is_free(first, b) != part.is_free(second, b)) return false;
  }
  return true;
}

}  // namespace

Knots::Knots(const FreePart& part, const Fit& fit) {
  const Classes classes = part.classes;
  // The degrees of a dense simple graph can be close where its odds are far apart.
  const bool simple = part.model.is_simple();
  const double spacing = simple ? kFugacitySpacing : kDegreeSpacing;
  const auto position = [&](std::size_t a) {
    return simple ? fit.x[a] : static_cast<double>(classes[a].degree);
  };
  // Near a star, the entry with the hub turns sharply where it starts to take up a row's slack.
  const auto with_hub = [&](std::size_t a) {
    return simple ? 0 : fit.means(classes.size() - 1, a);
  };
  for (std::size_t a = 0; a < classes.size(); ++a) {
    const bool skipped = a > 0 && a + kLargestKept < classes.size() && std::isnormal(position(a)) &&
                         position(a + 1) <= spacing * position(classes_.back()) &&
                         with_hub(a + 1) <= kHubMeanSpacing * with_hub(classes_.back()) &&
                         has_like_neighbour(part, a - 1) && has_like_neighbour(part, a);
    if (!skipped) classes_.push_back(a);
  }
  sizes_.resize(classes_.size());
  std::size_t above = 0;
  for (std::size_t a = 0; a < classes.size(); ++a) {
    if (classes_[above] < a) ++above;
    Place place{above, above, 0};
    if (classes_[above] != a) {
      const double low = position(classes_[--place.below]);
      place.fraction = (position(a) - low) / (position(classes_[above]) - low);
    }
    sizes_[place.below] += (1 - place.fraction) * static_cast<double>(classes[a].size);
    sizes_[place.above] += place.fraction * static_cast<double>(classes[a].size);
    places_.push_back(place);
  }

  stand_in_ = {.model = part.model, .classes = {}, .two_sided = part.two_sided};
  double nodes = 0;
  for (std::size_t knot = 0; knot < classes_.size(); ++knot) {
    const Degree degree = classes[classes_[knot]].degree;
    const double whole = std::round(nodes + sizes_[knot]) - std::round(nodes);
    nodes += sizes_[knot];
    rounded_up_.push_back({degree, static_cast<std::size_t>(std::ceil(sizes_[knot]))});
    stand_in_.classes.push_back({degree, static_cast<std::size_t>(whole)});
  }
  means_ = pairs().tabulate([&](std::size_t row, std::size_t column) {
    const std::size_t a = classes_[row];
    if (part.pairs().count(a, classes_[column]) > 0) return fit.means(a, classes_[column]);
    const std::size_t neighbour = row > 0 && classes_[row - 1] + 1 < a ? a - 1 : a + 1;
    return part.is_free(a, neighbour) ? part.law().mean(fit.x[a] * fit.x[a]) : 0.0;
  });
}

}  // namespace mgmoments::estimators
