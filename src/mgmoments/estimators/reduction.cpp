#include "mgmoments/estimators/reduction.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace mgmoments::estimators {

Reduction::Reduction(const GraphSpace& space, Remove remove) : original_(space.classes()) {
  check_class_count(space);
  if (remove == Remove::kForcedEdgesToo) edges_ = space.edge_count();

  std::vector<Degree> left;
  std::map<Degree, std::size_t> sizes;
  for (std::size_t a = 0; a < original_.size(); ++a) {
    Degree degree = original_[a].degree;
    for (std::size_t b = original_.size(); b > 0 && forced_weight(a, b - 1) > 0; --b) {
      degree -= forced_weight(a, b - 1) * static_cast<Degree>(partner_count(original_, a, b - 1));
    }
    left.push_back(degree);
    if (degree > 0) sizes[degree] += original_[a].size;
  }
  for (const auto& [degree, size] : sizes) reduced_.push_back({degree, size});
  for (const Degree degree : left) {
    const auto found = std::ranges::lower_bound(reduced_, degree, {}, &DegreeClass::degree);
    reduced_class_.push_back(degree > 0 ? std::optional<std::size_t>(found - reduced_.begin())
                                        : std::nullopt);
  }
}

Degree Reduction::forced_weight(std::size_t a, std::size_t b) const {
  return edges_ ? std::max<Degree>(0, original_[a].degree + original_[b].degree - *edges_) : 0;
}

Moments Reduction::restore(Moments reduced) const {
  if (reduced_ == original_) return reduced;
  const auto free_part = [this](const ClassMatrix& matrix, std::size_t a, std::size_t b) {
    return reduced_class_[a] && reduced_class_[b] ? matrix(*reduced_class_[a], *reduced_class_[b])
                                                  : 0.0;
  };
  Moments moments;
  moments.omega = tabulate(original_, [&](std::size_t a, std::size_t b) {
    return static_cast<double>(forced_weight(a, b)) + free_part(reduced.omega, a, b);
  });
  moments.chi = tabulate(original_, [&](std::size_t a, std::size_t b) {
    return forced_weight(a, b) > 0 ? 1.0 : free_part(reduced.chi, a, b);
  });
  moments.sigma = tabulate(
      original_, [&](std::size_t a, std::size_t b) { return free_part(reduced.sigma, a, b); });
  return moments;
}

EntryTails Reduction::restore(EntryTails reduced) const {
  reduced.upper_tail = [self = *this, tail = std::move(reduced.upper_tail)](
                           std::size_t a, std::size_t b, Degree weight) {
    const Degree forced = self.forced_weight(a, b);
    if (weight <= forced) return 1.0;
    const auto& first = self.reduced_class_[a];
    const auto& second = self.reduced_class_[b];
    if (!first || !second) return 0.0;
    if (weight - forced > self.reduced_[std::min(*first, *second)].degree) return 0.0;
    return tail(*first, *second, weight - forced);
  };
  return reduced;
}

}  // namespace mgmoments::estimators
