// The coefficients of a simple graph's control, from independent Bernoulli entries.
#include <algorithm>
#include <cmath>

#include "mgmoments/samplers/controls/control_model.hpp"

namespace mgmoments::samplers {

void fit_simple_controls(ControlModel& model) {
  const Problem& problem = model.problem;
  const GraphSpace& space = problem.space;
  const ClassPairs pairs = space.pairs();
  const auto degree = [&](std::size_t end) {
    return static_cast<double>(pairs.margin(end).degree);
  };

  struct Row {
    double neighbours_degrees = 0;
    double varying_degrees = 0;  ///< the same, weighted by variance in place of chance
    double squares = 0;
  };
  std::vector<Row> rows(pairs.margin_count());
  pairs.for_each([&](std::size_t a, std::size_t b) {
    if (a == pairs.loop_row()) return;
    const double chance = problem.fitted(a, b);
    problem.for_each_end(a, b, [&](std::size_t own, std::size_t other, double entries) {
      const double edges = entries * chance;
      rows[own].neighbours_degrees += edges * degree(other);
      rows[own].varying_degrees += edges * (1 - chance) * degree(other);
      rows[own].squares += edges * chance;
    });
  });
  const auto shared = [&](std::size_t one, std::size_t other) {
    return std::sqrt(rows[one].squares * rows[other].squares);
  };

  pairs.for_each([&](std::size_t a, std::size_t b) {
    if (space.is_fixed(a, b)) return;
    const double chance = problem.fitted(a, b);
    const auto [source, target] = pairs.margins_of(a, b);
    // Given the edge, it stands in for one of the node's others.
    const auto degrees_around = [&](std::size_t own, std::size_t other) {
      const double replaced = rows[own].varying_degrees / problem.rows[own].weight_variance;
      return rows[own].neighbours_degrees + (1 - chance) * (degree(other) - replaced);
    };
    // The swaps that would raise the pair if it were absent, and lower it if it were present.
    const double between = space.model().is_bipartite() ? 0 : shared(source, target);
    const double stub_pairs = degree(source) * degree(target);
    const Degree away = space.model().is_undirected() ? space.degree_sum() : space.edge_count();
    double swaps = stub_pairs + static_cast<double>(away) - degrees_around(source, target) -
                   degrees_around(target, source) + between;
    if (!space.model().is_undirected()) swaps += degree(source) + degree(target) - 1;
    if (space.model().is_directed()) {
      const auto [of_target, of_source] = pairs.margins_of(b, a);
      swaps += shared(source, of_target) + shared(of_source, target) - 2 * between +
               problem.fitted(b, a) - degree(of_source) - degree(of_target);
    }
    const double paths = std::max(0.0, stub_pairs - chance * swaps - between);
    swaps = std::max(1.0, swaps - paths / degree(source) - paths / degree(target));
    // Few swaps vary as a Poisson count does, and are trusted less.
    const double gain = 1 / (swaps + 2);
    model.terms(a, b).gain = static_cast<float>(gain);
    model.responses(a, b) = {static_cast<float>(gain * swaps * chance * (1 - chance)),
                             static_cast<float>(2 * gain)};
  });
}

}  // namespace mgmoments::samplers
