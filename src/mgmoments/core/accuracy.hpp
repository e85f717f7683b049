#pragma once

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/result.hpp"

namespace mgmoments {

/// The mean and the largest se / omega over the pairs of nodes whose weight is not fixed. Both are
/// infinite while one of those has never been seen joined, and 0 if there is none.
Accuracy accuracy_reached(const GraphSpace& space, const ClassMatrix& omega,
                          const ClassMatrix& omega_se);

}  // namespace mgmoments
