#pragma once

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// The classic double-edge-swap chain (Fosdick, Larremore, Nishimura and Ugander, SIAM Review
/// 60(2), 2018), measured by plain averages: the baseline, and a check on the others. A draw is two
/// proposals for each edge. A heavy entry moves by one at a time, so hub pairs mix slowly.
Sampler swap_sampler();

/// Swaps alone cannot reverse a directed triangle, nor trade a simple graph's triangle for three
/// loops. With `turns_triangles`, one proposal in eight moves three edges, which can.
std::unique_ptr<Plan> plan_swap(const Problem& problem, bool turns_triangles);

}  // namespace mgmoments::samplers
