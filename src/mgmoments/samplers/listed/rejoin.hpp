#pragma once

#include <span>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/core/random.hpp"

namespace mgmoments::samplers {

/// Offers each edge the target of one before it, which is a shuffle if none is refused. That keeps
/// a uniform matching of stubs uniform, provided that its order owes nothing to the graph.
void rejoin(std::span<Edge> edges, const Model& model, RandomStream& random);

}  // namespace mgmoments::samplers
