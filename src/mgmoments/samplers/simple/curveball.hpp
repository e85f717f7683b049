#pragma once

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// Curveball trades (Strona et al., Nature Communications 5, 4114, 2014; for undirected graphs,
/// Carstens, Berger and Strona, MethodsX 5, 2018) on rows of bits. Two nodes deal out afresh the
/// neighbours that only one of them has. No trade is refused, so it suits dense and nested graphs.
Sampler curveball_sampler();

}  // namespace mgmoments::samplers
