#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "mgmoments/core/degrees.hpp"

namespace mgmoments::samplers {

/// The name under which a ground truth's indicators hold independent_cells().
inline constexpr const char* kIndependentCells = "independent_cells";

/// A cell's omega in each of the independent groups of chains. Idle threads may ask at once.
using GroupMeans = std::function<std::vector<double>(std::size_t a, std::size_t b)>;

/// How many independent cells the errors of omega are worth, when summed over the node pairs: the
/// inverse of the mean squared correlation of two cells, each drawn by its share of the noise. The
/// least of that for the sums of se / omega, of its square, and of se. At least 1.
double independent_cells(const ClassPairs& pairs, const ClassMatrix& omega,
                         const ClassMatrix& omega_se, const GroupMeans& groups);

}  // namespace mgmoments::samplers
