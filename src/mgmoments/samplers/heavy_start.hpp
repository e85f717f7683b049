#pragma once

#include <vector>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/problem.hpp"

namespace mgmoments::samplers {

/// The heavy pairs of a starting graph, laid one by one near their fitted law. Joining stubs at
/// random would take far longer, and leave their weights thousands of deviations off.
struct HeavyStart {
  /// Lays nothing but in the paper's model. A positive `tilt`, of a few hundredths, narrows each
  /// entry's law and favours nodes of like rank; a negative one does the opposite.
  HeavyStart(const Problem& problem, double tilt, RandomStream& random);

  std::vector<Edge> edges;         ///< the hubs' first
  std::vector<Degree> ends;        ///< by node: those of `edges`
  std::vector<double> neighbours;  ///< by class: those that the fit expects among the heavy pairs
};

}  // namespace mgmoments::samplers
