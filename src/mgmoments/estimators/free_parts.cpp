#include "mgmoments/estimators/free_parts.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

namespace mgmoments::estimators {

std::vector<DegreeClass> FreePart::with_forced_edges() const {
  std::vector<DegreeClass> whole = classes;
  for (std::size_t a = 0; a < cells.side(); ++a) {
    for (std::size_t b = 0; b < cells.side(); ++b) {
      if (cells(a, b) == Cell::kJoined)
        whole[a].degree += static_cast<Degree>(pairs().partners(a, b));
    }
  }
  return whole;
}

FreeParts::FreeParts(const GraphSpace& space, Forced forced)
    : space_(&space),
      forced_(space.has_single_graph() || space.model().is_simple() ? Forced::kRemoved : forced),
      places_(space.class_count()) {
  check_class_count(space);
  if (space.has_single_graph()) return;
  if (space.model().is_simple()) {
    split_simple();
  } else {
    split_multigraph();
  }
}

// Classes merge where forced edges were all that told them apart.
void FreeParts::split_multigraph() {
  std::vector<Degree> left;
  std::map<Degree, std::size_t> sizes;
  for (std::size_t a = 0; a < space_->class_count(); ++a) {
    Degree degree = space_->classes()[a].degree;
    for (std::size_t b = space_->class_count(); b > 0 && forced_weight(a, b - 1) > 0; --b) {
      degree -= forced_weight(a, b - 1) * static_cast<Degree>(space_->pairs().partners(a, b - 1));
    }
    left.push_back(degree);
    if (degree > 0) sizes[degree] += space_->classes()[a].size;
  }
  FreePart& part = parts_.emplace_back(FreePart{space_->model(), {}});
  for (const auto& [degree, size] : sizes) part.classes.push_back({degree, size});
  for (std::size_t a = 0; a < left.size(); ++a) {
    const auto found = std::ranges::lower_bound(part.classes, left[a], {}, &DegreeClass::degree);
    if (left[a] > 0) places_[a] = {0, static_cast<std::size_t>(found - part.classes.begin())};
  }
}

// A search along the free entries, which gives each class the side opposite its finder's.
void FreeParts::split_simple() {
  const ClassPairs pairs = space_->pairs();
  std::vector<int> sides(space_->class_count());
  for (std::size_t first = 0; first < sides.size(); ++first) {
    if (sides[first] != 0) continue;
    sides[first] = 1;
    FreePart part{.model = space_->model(), .classes = {}, .two_sided = true};
    std::vector<std::size_t> members{first};
    std::map<std::size_t, DegreeClass> left;
    for (std::size_t next = 0; next < members.size(); ++next) {
      const std::size_t a = members[next];
      DegreeClass& nodes = left[a] = space_->classes()[a];
      for (std::size_t b = 0; b < sides.size(); ++b) {
        if (pairs.count(a, b) == 0) continue;
        if (space_->is_fixed(a, b)) {
          nodes.degree -= forced_weight(a, b) * static_cast<Degree>(pairs.partners(a, b));
        } else if (sides[b] == 0) {
          sides[b] = -sides[a];
          members.push_back(b);
        } else if (sides[b] == sides[a]) {
          part.two_sided = false;
        }
      }
    }
    if (left[first].degree == 0) continue;

    std::ranges::sort(members);
    for (const auto& [a, nodes] : left) {
      places_[a] = {parts_.size(), part.classes.size()};
      part.classes.push_back(nodes);
    }
    part.pairs().for_each([&](std::size_t a, std::size_t b) {
      if (!space_->is_fixed(members[a], members[b])) return;
      if (part.cells.empty()) part.cells = part.pairs().table(FreePart::Cell::kFree);
      const bool joined = forced_weight(members[a], members[b]) > 0;
      part.cells(a, b) = joined ? FreePart::Cell::kJoined : FreePart::Cell::kApart;
    });
    parts_.push_back(std::move(part));
  }
}

Degree FreeParts::forced_weight(std::size_t a, std::size_t b) const {
  return forced_ == Forced::kRemoved ? space_->least_weight(a, b) : 0;
}

bool FreeParts::leaves_all() const {
  return parts_.size() == 1 && parts_[0].classes == space_->classes();
}

ClassMatrix FreeParts::gather(const std::vector<Moments>& of_parts, ClassMatrix Moments::* field,
                              double (*combine)(double, double)) const {
  return space_->pairs().tabulate([&](std::size_t a, std::size_t b) {
    const auto& row = places_[a];
    const auto& column = places_[b];
    const bool within =
        row && column && row->part == column->part && !(of_parts[row->part].*field).empty();
    return combine(static_cast<double>(forced_weight(a, b)),
                   within ? (of_parts[row->part].*field)(row->index, column->index) : 0);
  });
}

Moments FreeParts::restore(std::vector<Moments> of_parts) const {
  if (leaves_all()) return std::move(of_parts[0]);
  return {
      gather(of_parts, &Moments::omega, [](double forced, double free) { return forced + free; }),
      gather(of_parts, &Moments::chi,
             [](double forced, double free) { return forced > 0 ? 1 : free; }),
      gather(of_parts, &Moments::sigma, [](double, double free) { return free; }),
      {}};
}

Moments FreeParts::restore_bounds(std::vector<Moments> of_parts) const {
  if (leaves_all()) return std::move(of_parts[0]);
  const auto alone = [](double, double free) { return free; };
  return {gather(of_parts, &Moments::omega, alone),
          gather(of_parts, &Moments::chi,
                 [](double forced, double free) { return forced > 0 ? 0 : free; }),
          gather(of_parts, &Moments::sigma, alone),
          {}};
}

TailFunction FreeParts::restore(std::vector<TailFunction> of_parts) const {
  // The tails outlive the caller's space.
  auto space = std::make_shared<const GraphSpace>(*space_);
  FreeParts self = *this;
  self.space_ = space.get();
  return [space = std::move(space), self = std::move(self), tails = std::move(of_parts)](
             std::size_t a, std::size_t b, Degree weight) {
    const Degree free = weight - self.forced_weight(a, b);
    if (free <= 0) return 1.0;
    const auto& row = self.places_[a];
    const auto& column = self.places_[b];
    if (!row || !column || weight > space->most_weight(a, b)) return 0.0;
    return tails[row->part](row->index, column->index, free);
  };
}

}  // namespace mgmoments::estimators
