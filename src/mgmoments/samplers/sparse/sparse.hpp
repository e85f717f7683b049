#pragma once

#include <memory>

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// For large sparse networks. The hubs form a dense core, swept along lines as in `lanes`; the
/// rest, the fringe, have their edges listed, and shuffled as Cycles. Time and memory follow the
/// distinct edges.
Sampler sparse_sampler();

/// The plan whose core is the classes from `core_class` up. Any choice samples the same law.
std::unique_ptr<Plan> plan_sparse(const Problem& problem, std::size_t core_class);

}  // namespace mgmoments::samplers
