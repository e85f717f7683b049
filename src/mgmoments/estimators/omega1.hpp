#pragma once

#include <vector>

#include "mgmoments/estimators/estimate.hpp"
#include "mgmoments/estimators/solver/fit.hpp"

namespace mgmoments::estimators {

/// Independent entries whose means meet the degrees, to 1e-10 or it throws. For multigraphs they
/// are geometric: Chodrow's estimator (SIAM Workshop on Network Science, 2020). For simple graphs
/// they are Bernoulli, the beta-model, and for stubs Poisson. Fixed entries have their own value.
/// Where there is a single graph, that graph, with no beta. Its bits are the same on every machine,
/// so samplers may plan by it.
Moments omega1(const GraphSpace& space, const Monitor& monitor = {});

/// Its omega alone, in a third of the memory.
ClassMatrix omega1_means(const GraphSpace& space, const Monitor& monitor = {});

/// How the solver behind omega1 converges, on the part that takes it longest. Empty where there is
/// a single graph.
std::vector<SolverStep> omega1_steps(const GraphSpace& space);

}  // namespace mgmoments::estimators
