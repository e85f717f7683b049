// The coefficients of a simple graph's control, from independent Bernoulli entries.
#include <algorithm>
#include <cmath>

#include "mgmoments/samplers/controls/control_model.hpp"

namespace mgmoments::samplers {

void fit_simple_controls(ControlModel& model) {
  const Problem& problem = model.problem;
  const GraphSpace& space = problem.space;
  const ClassPairs pairs = space.pairs();
  const auto degree = [&](std::size_t a) { return static_cast<double>(space.classes()[a].degree); };

  struct Row {
    double neighbours_degrees = 0;
    double varying_degrees = 0;  ///< the same, weighted by variance in place of chance
    double squares = 0;
  };
  std::vector<Row> rows(problem.class_count());
  pairs.for_each([&](std::size_t a, std::size_t b) {
    const double chance = problem.fitted(a, b);
    const auto add = [&](std::size_t own, std::size_t other) {
      const double edges = pairs.partners(own, other) * chance;
      rows[own].neighbours_degrees += edges * degree(other);
      rows[own].varying_degrees += edges * (1 - chance) * degree(other);
      rows[own].squares += edges * chance;
    };
    add(a, b);
    if (a != b) add(b, a);
  });

  pairs.for_each([&](std::size_t a, std::size_t b) {
    if (space.is_fixed(a, b)) return;
    const double chance = problem.fitted(a, b);
    // Given the edge, it stands in for one of the node's others.
    const auto degrees_around = [&](std::size_t own, std::size_t other) {
      const double replaced = rows[own].varying_degrees / problem.rows[own].weight_variance;
      return rows[own].neighbours_degrees + (1 - chance) * (degree(other) - replaced);
    };
    // The swaps that would raise the pair if it were absent, and lower it if it were present.
    const double common = std::sqrt(rows[a].squares * rows[b].squares);
    const double stub_pairs = degree(a) * degree(b);
    double swaps = stub_pairs + static_cast<double>(space.degree_sum()) - degrees_around(a, b) -
                   degrees_around(b, a) + common;
    const double paths = std::max(0.0, stub_pairs - chance * swaps - common);
    swaps = std::max(1.0, swaps - paths / degree(a) - paths / degree(b));
    // Few swaps vary as a Poisson count does, and are trusted less.
    const double gain = 1 / (swaps + 2);
    model.terms(a, b).gain = static_cast<float>(gain);
    model.responses(a, b) = {static_cast<float>(gain * swaps * chance * (1 - chance)),
                             static_cast<float>(2 * gain)};
  });
}

}  // namespace mgmoments::samplers
