#include "mgmoments/samplers/statistics/control_model.hpp"

#include <algorithm>

namespace mgmoments::samplers {

double control_share(const Problem& problem, std::size_t a, std::size_t b) {
  if (problem.space.pair_count(a, b) == 0 || problem.classes.least_weight(a, b) > 0) return 0;
  const RowFit& first = problem.rows[a];
  const RowFit& second = problem.rows[b];
  const double mean = problem.fitted(a, b);
  // Squared relative spreads of A and of Y. Their difference is smaller by 1 + mean.
  const double raising = first.neighbour_spread + second.neighbour_spread +
                         1 / ((kColours - 1) * first.neighbours * second.neighbours);
  const double lowering = 1 / (3 * problem.distinct_edges);
  return 1 / (1 + mean * mean * raising + (1 + mean) * (1 + mean) * lowering);
}

HeavyCorner choose_heavy_corner(const Problem& problem, std::size_t least_class, double draw_cost) {
  constexpr double kRepeatsPerIndependentDraw = 2;
  constexpr double kLinesPerPairRepeated = 3;
  constexpr double kShareOfDraw = 0.25;
  constexpr double kMostRepeats = 128;
  const std::size_t top = problem.class_count() - 1;
  const auto variance_left = [&](std::size_t a) { return 1 - control_share(problem, a, top); };

  HeavyCorner best{.first_class = problem.class_count(), .repeats = 0};
  double least_variance = variance_left(problem.classes.part_of(problem.node_count() - 2)) / 2;
  for (std::size_t first = top; first > 0 && first >= least_class; --first) {
    const NodeId nodes = problem.node_count() - problem.classes.first(first);
    if (nodes < 4) continue;
    const double affordable = kShareOfDraw * draw_cost /
                              (kLinesPerPairRepeated * static_cast<double>(triangle_size(nodes)));
    const double outside = variance_left(first - 1);
    const double repeats =
        std::min({affordable, kMostRepeats, kRepeatsPerIndependentDraw / outside});
    const double variance = std::max(outside, kRepeatsPerIndependentDraw / repeats);
    if (variance < least_variance) {
      best = {.first_class = first, .repeats = static_cast<std::size_t>(repeats)};
      least_variance = variance;
    }
  }
  return best;
}

ControlModel::ControlModel(const Problem& problem, const HeavyCorner& corner)
    : gain(problem.class_count()), response(problem.class_count()) {
  for (std::size_t a = 0; a < problem.class_count(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      if (corner.holds(a, b)) continue;
      const double share = control_share(problem, a, b);
      const double mean = problem.fitted(a, b);
      // Each edge of the pair leaves its nodes a stub fewer, which lowers A by this much.
      const double crowding =
          1 / problem.rows[a].weight_variance + 1 / problem.rows[b].weight_variance;
      gain(a, b) = share * (1 + mean) / (1 + crowding * mean * (2 + 3 * mean));
      response(a, b) = gain(a, b) * mean;
    }
  }
}

}  // namespace mgmoments::samplers
