#pragma once

#include <vector>

#include "mgmoments/estimators/estimate.hpp"
#include "mgmoments/estimators/solver/geometric_fit.hpp"

namespace mgmoments::estimators {

/// Chodrow's estimator (SIAM Workshop on Network Science, 2020): independent geometric entries
/// whose means meet the degrees, to 1e-10 or it throws. Where there is a single graph, that graph,
/// with no beta. Its bits are the same on every machine, so samplers may plan by it.
Moments omega1(const GraphSpace& space);

/// How the solver behind omega1 converges. Empty where there is a single graph.
std::vector<SolverStep> omega1_steps(const GraphSpace& space);

/// omega1 with its geometric law, whose tails are raised to omega2's where those are higher.
Estimate omega1_estimate(const GraphSpace& space);

}  // namespace mgmoments::estimators
