#pragma once

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// Stub matching. Where any stub may meet any other, each draw deals them all anew and is exact.
/// Without loops, a step cuts the nodes in two at random, and deals the edges across the cut anew.
Sampler deal_sampler();

}  // namespace mgmoments::samplers
