#pragma once

#include <memory>

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// The chains of a plan of one chain to a block, two to a block, so that they can share their sums
/// of chi and sigma. They are measured from their edges, so the plan must have no controls.
std::unique_ptr<Plan> in_pairs(std::shared_ptr<const Plan> single);

}  // namespace mgmoments::samplers
