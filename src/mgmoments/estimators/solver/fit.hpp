#pragma once

#include <vector>

#include "mgmoments/estimators/free_parts.hpp"

namespace mgmoments::estimators {

/// The solver as it stood after one Newton step; the first entry is its starting point.
struct SolverStep {
  double residual = 0;  ///< the largest |row sum - degree| / degree
  double wall_seconds = 0;
};

/// Independent entries of the model's law, with the odds x_i x_j, whose means meet the degrees.
struct Fit {
  ClassMatrix means;  ///< 0 where the part is not free
  /// By class. For nested simple graphs it can leave a double's range. A multigraph with sides or
  /// loops has none.
  std::vector<double> x;
  std::vector<SolverStep> steps;
};

/// Throws std::runtime_error if it cannot meet the degrees to 1e-10. Uses + - * / and sqrt alone,
/// in a fixed order: the same bits on every machine.
Fit fit_entries(const FreePart& part, const Monitor& monitor = {});

/// Adds the chi and sigma of independent entries to such means.
Moments independent_moments(const Model& model, ClassMatrix means);

/// Scales the odds of any means, by a factor for each node, until they meet the degrees.
void meet_degrees(const FreePart& part, ClassMatrix& means);
/// Or until they have the row sums of `target`: false if they cannot.
[[nodiscard]] bool meet_row_sums(const FreePart& part, const ClassMatrix& target,
                                 ClassMatrix& means);

}  // namespace mgmoments::estimators
