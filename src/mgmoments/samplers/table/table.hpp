#pragma once

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// The moves of `lanes` on a matrix of rows and columns: for dense directed multigraphs, and tables
/// of counts.
Sampler table_sampler();

}  // namespace mgmoments::samplers
