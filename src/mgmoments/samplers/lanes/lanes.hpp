#pragma once

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// Sixteen chains in vector lanes share one Sweep, each with its own random turns. It holds every
/// pair, so it suits dense networks, and wastes its moves on sparse ones.
Sampler lanes_sampler();

}  // namespace mgmoments::samplers
