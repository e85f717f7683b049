#include "mgmoments/estimators/correction/knots.hpp"

#include <algorithm>
#include <cmath>

namespace mgmoments::estimators {
namespace {

constexpr std::size_t kLargestKept = 16;
constexpr std::size_t kLargestWithTwinsKept = 6;
constexpr double kDegreeSpacing = 1.1;
constexpr double kHubMeanSpacing = 1.25;
constexpr double kFugacitySpacing = 1.25;

// Whether the nodes of the classes a and a + 1 are free with the same other nodes.
bool has_like_neighbour(const FreePart& part, std::size_t a) {
  for (std::size_t b = 0; b < part.cells.side(); ++b) {
    const std::size_t first = part.count(b, a) > 0 ? a : a + 1;
    const std::size_t second = part.count(b, a + 1) > 0 ? a + 1 : a;
    if (part.is_free(first, b) != part.is_free(second, b)) return false;
  }
  return true;
}

std::size_t side_end(const FreePart& part, std::size_t a) {
  return a < part.columns ? part.columns : part.classes.size();
}

// A node that may not meet a hub is unlike its neighbours.
bool is_twin_of_hub(const FreePart& part, std::size_t a) {
  const std::size_t twin = part.twin_of(a);
  return twin != FreePart::kNoTwin && twin + kLargestWithTwinsKept >= side_end(part, twin);
}

// The degrees of a dense simple graph can be close where its odds are far apart.
double position(const FreePart& part, const Fit& fit, std::size_t a) {
  return part.model.is_simple() ? fit.x[a] : static_cast<double>(part.classes[a].degree);
}

std::vector<std::size_t> choose_knots(const FreePart& part, const Fit& fit) {
  const bool simple = part.model.is_simple();
  const double spacing = simple ? kFugacitySpacing : kDegreeSpacing;
  // Near a star, the entry with the hub turns sharply where it starts to take up a row's slack.
  const auto with_hub = [&](std::size_t a) {
    const std::size_t end =
        part.has_sides() && a >= part.columns ? part.columns : part.classes.size();
    return simple ? 0 : either_way(fit.means, end - 1, a);
  };
  std::vector<std::size_t> knots;
  for (std::size_t a = 0; a < part.classes.size(); ++a) {
    const bool skipped =
        a > 0 && a != part.columns && a + kLargestKept < side_end(part, a) &&
        std::isnormal(position(part, fit, a)) &&
        position(part, fit, a + 1) <= spacing * position(part, fit, knots.back()) &&
        with_hub(a + 1) <= kHubMeanSpacing * with_hub(knots.back()) &&
        has_like_neighbour(part, a - 1) && has_like_neighbour(part, a) &&
        !is_twin_of_hub(part, a - 1) && !is_twin_of_hub(part, a) && !is_twin_of_hub(part, a + 1);
    if (!skipped) knots.push_back(a);
  }
  return knots;
}

}  // namespace

Knots::Knots(const FreePart& part, const Fit& fit)
    : classes_(choose_knots(part, fit)),
      skips_classes_(classes_.size() < part.classes.size()),
      sizes_(classes_.size()),
      stand_in_{part.model, {}} {
  std::size_t above = 0;
  for (std::size_t a = 0; a < part.classes.size(); ++a) {
    if (classes_[above] < a) ++above;
    if (a == part.columns) stand_in_.columns = above;
    Place place{above, above, 0};
    if (classes_[above] != a) {
      const double low = position(part, fit, classes_[--place.below]);
      const double gap = position(part, fit, classes_[above]) - low;
      place.fraction = gap > 0 ? std::clamp((position(part, fit, a) - low) / gap, 0.0, 1.0) : 0;
    }
    sizes_[place.below] += (1 - place.fraction) * static_cast<double>(part.classes[a].size);
    sizes_[place.above] += place.fraction * static_cast<double>(part.classes[a].size);
    places_.push_back(place);
  }
  places_.push_back({classes_.size(), classes_.size(), 0});

  double nodes = 0;
  for (std::size_t knot = 0; knot < classes_.size(); ++knot) {
    const Degree degree = part.classes[classes_[knot]].degree;
    const double whole = std::round(nodes + sizes_[knot]) - std::round(nodes);
    nodes += sizes_[knot];
    rounded_up_.push_back({degree, static_cast<std::size_t>(std::ceil(sizes_[knot]))});
    stand_in_.classes.push_back({degree, static_cast<std::size_t>(whole)});
  }
  if (!part.twins.empty()) share_out_twins(part);
  means_ = pairs().tabulate(
      [&](std::size_t row, std::size_t column) { return fitted_mean(part, fit, row, column); });
}

void Knots::interpolate_row(const ClassMatrix& values, std::size_t a, std::span<double> row) const {
  const Place& own = places_[a];
  std::vector<double> across(stand_in_.has_sides() ? stand_in_.columns : classes_.size());
  for (std::size_t knot = 0; knot < across.size(); ++knot) {
    const double low = values(own.below, knot);
    across[knot] = low + own.fraction * (values(own.above, knot) - low);
  }
  for (std::size_t b = 0; b < row.size(); ++b) {
    const Place& column = places_[b];
    row[b] = across[column.below] + column.fraction * (across[column.above] - across[column.below]);
  }
}

bool Knots::stands_alone(const FreePart& part, std::size_t knot) const {
  return sizes_[knot] == static_cast<double>(part.classes[classes_[knot]].size);
}

void Knots::share_out_twins(const FreePart& part) {
  shares_ = pairs().table(1.0);
  stand_in_.twins.assign(classes_.size(), FreePart::kNoTwin);
  for (std::size_t a = part.columns; a < part.classes.size(); ++a) {
    const std::size_t twin = part.twins[a];
    if (twin == FreePart::kNoTwin) continue;
    const Place& row = places_[a];
    const Place& column = places_[twin];
    for (const auto& [k, down] :
         {std::pair{row.below, 1 - row.fraction}, {row.above, row.fraction}}) {
      for (const auto& [l, across] :
           {std::pair{column.below, 1 - column.fraction}, {column.above, column.fraction}}) {
        shares_(k, l) -=
            down * across * static_cast<double>(part.classes[a].size) / (sizes_[k] * sizes_[l]);
      }
    }
    if (classes_[row.below] == a && classes_[column.below] == twin &&
        stands_alone(part, row.below) && stands_alone(part, column.below)) {
      stand_in_.twins[row.below] = column.below;
      stand_in_.twins[column.below] = row.below;
    }
  }
}

double Knots::fitted_mean(const FreePart& part, const Fit& fit, std::size_t row,
                          std::size_t column) const {
  const std::size_t a = class_of(row);
  const std::size_t b = classes_[column];
  if (part.count(a, b) > 0) return fit.means(a, b);
  // The cell holds no pair of nodes until a knot stands in for a neighbour.
  const auto neighbour = [this](std::size_t knot) {
    const std::size_t own = classes_[knot];
    return knot > 0 && classes_[knot - 1] + 1 < own ? own - 1 : own + 1;
  };
  if (part.has_sides()) {
    if (!stands_alone(part, row)) return fit.means(neighbour(row), b);
    return stands_alone(part, column) ? 0 : fit.means(a, neighbour(column));
  }
  if (!part.is_free(a, neighbour(row))) return 0;
  return fit.x.empty() ? fit.means(part.classes.size(), a) : part.law().mean(fit.x[a] * fit.x[a]);
}

}  // namespace mgmoments::estimators
