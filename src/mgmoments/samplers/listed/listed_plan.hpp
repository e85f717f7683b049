#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// From a graph's distinct edges to those of the next.
using ListMove = std::function<void(std::vector<Edge>&, RandomStream&)>;

/// For chains of multigraphs that are held as their distinct edges, and measured with controls.
std::unique_ptr<Plan> plan_listed(const Problem& problem, ListMove move, ExactDraw exact_draw = {});

/// Sums the weights of each pair, and sorts them as a Multigraph does.
void merge_repeats(std::vector<Edge>& edges, const Problem& problem);

}  // namespace mgmoments::samplers
