#include "mgmoments/samplers/controls/control_model.hpp"

#include <algorithm>

#include "mgmoments/core/entry_law.hpp"
#include "mgmoments/samplers/share_cells.hpp"

namespace mgmoments::samplers {

ControlModel::ControlModel(const Problem& source, const Measuring& measuring)
    : problem(source),
      terms(problem.space.pairs().table(CellTerms{})),
      responses(problem.space.pairs().table(CellResponse{})) {
  const GraphSpace& space = problem.space;
  const EntryLaw law(space.model());
  share_cells(space.pairs(), [&](std::size_t a, std::size_t b) {
    const Degree least = space.least_weight(a, b);
    const double weight = std::clamp(problem.fitted(a, b) - static_cast<double>(least), 0.0,
                                     static_cast<double>(space.most_weight(a, b) - least));
    terms(a, b) = {.least = static_cast<std::int32_t>(least),
                   .weight = static_cast<float>(weight),
                   .presence = least > 0 ? 1 : static_cast<float>(law.presence(weight))};
  });
  if (measuring.lands_edges) {
    // A parallel edge adds the mean to the first term, and three times that to the square's.
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      if (a + 1 < space.class_count())
        responses(a, b).to_event = std::min(1.0F, 3 * terms(a, b).weight);
    });
  }
  if (!measuring.controls) return;
  if (space.model().is_simple()) {
    fit_simple_controls(*this);
  } else if (space.model().is_stubs()) {
    fit_stub_controls(*this);
  } else {
    fit_step_controls(measuring, *this);
  }
}

}  // namespace mgmoments::samplers
