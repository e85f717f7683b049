// A star with a few edges among its leaves. Their number is fixed, and the hub takes whatever stubs
// they leave, so the graph is just those edges. Listed in order, a graph with W parallel edges has
// W! times fewer lists. So given all the others, one edge lies on a pair with odds W + 1, if both
// nodes have a stub to spare. That is both the move and the measurement: summing those odds, in
// place of the edges seen, leaves a pair of mean omega a relative variance of omega, not 1 / omega.
#pragma once

#include <memory>

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// Whether the edges that avoid the top hub seldom meet, and leave most nodes stubs to spare.
bool is_nearly_a_star(const Problem& problem);

std::unique_ptr<Plan> plan_star(const Problem& problem);

}  // namespace mgmoments::samplers
