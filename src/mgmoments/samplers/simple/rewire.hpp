#pragma once

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// Double-edge swaps on the edge list of a simple graph, with no branch and no exact look-up: a
/// small filter says which pairs may be taken. Time and memory follow the edges.
Sampler rewire_sampler();

}  // namespace mgmoments::samplers
