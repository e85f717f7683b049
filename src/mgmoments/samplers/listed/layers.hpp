#pragma once

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// Uniform multigraphs as layers of stub matchings. Each pair's edges are cut into the cycles of a
/// random permutation, and the cycles of each length are joined anew. Doing so in units of many
/// edges too gives heavy entries long steps.
Sampler layers_sampler();

}  // namespace mgmoments::samplers
