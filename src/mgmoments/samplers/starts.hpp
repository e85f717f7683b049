#pragma once

#include <cstdint>
#include <vector>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/samplers/problem.hpp"

namespace mgmoments::samplers {

/// One of the graphs, quickly. A pair may be listed more than once.
std::vector<Edge> any_graph(const GraphSpace& space);

/// A random graph near the fitted model. The hubs have well below their fitted number of neighbours
/// in even chains, and well above it in odd ones, and the heavy pairs are tilted likewise. So
/// chains that agree later have forgotten their starts. A pair may be listed more than once. Simple
/// graphs start from the two extremes of nested_graph() in turn.
std::vector<Edge> dispersed_start(const Problem& problem, std::uint64_t seed, std::uint64_t chain);

}  // namespace mgmoments::samplers
