// The coefficients of stub matching's controls, from independent Poisson entries.
#include <algorithm>

#include "mgmoments/samplers/controls/control_model.hpp"

namespace mgmoments::samplers {

void fit_stub_controls(ControlModel& model) {
  const GraphSpace& space = model.problem.space;
  const ClassPairs pairs = space.pairs();
  const auto edges = static_cast<double>(space.edge_count());
  const double turns = space.model().is_undirected() ? 2 : 1;
  model.first_classes = {0};
  pairs.for_each([&](std::size_t a, std::size_t b) {
    if (space.is_fixed(a, b)) return;
    CellTerms& terms = model.terms(a, b);
    const double mean = terms.weight;
    model.responses(a, b).to_row = static_cast<float>(mean);
    if (terms.least > 0) return;

    // The swaps that lower each edge of the pair, and by how much one edge more changes the
    // control.
    double away = edges + mean;
    for (const std::size_t end : pairs.classes_of(a, b)) {
      away -= static_cast<double>(space.classes()[end].degree);
    }
    const double lowering = turns * std::max(away, 0.0);
    double slope = lowering + turns * mean;
    for (const std::size_t end : pairs.margins_of(a, b)) {
      slope += static_cast<double>(pairs.margin(end).degree) - mean;
    }
    // Few swaps vary as a Poisson count does, and are trusted less.
    const double trust = lowering / (lowering + 2);
    terms.gain = static_cast<float>(trust * lowering / slope);
    terms.presence_gain = terms.gain * (1 - terms.presence);
    terms.square = static_cast<float>(mean * lowering / slope);
    model.responses(a, b) = {terms.gain * terms.weight,
                             static_cast<float>(std::max(1 - trust, 1 / edges))};
  });
}

}  // namespace mgmoments::samplers
