#pragma once

#include <vector>

#include "mgmoments/estimators/class_pairs.hpp"

namespace mgmoments::estimators {

/// The solver as it stood after one Newton step; the first entry is its starting point.
struct SolverStep {
  double residual = 0;  ///< the largest |row sum - degree| / degree
  double wall_seconds = 0;
};

/// Independent geometric entries, P(W_ij >= 1) = x_i x_j, whose means meet the degrees.
struct GeometricFit {
  ClassMatrix means;
  std::vector<double> x;  ///< by class
  std::vector<SolverStep> steps;
};

/// For positive degrees with more than one graph. Throws std::runtime_error if it cannot meet them
/// to 1e-10. Uses + - * / and sqrt alone, in a fixed order: the same bits on every machine.
GeometricFit fit_geometric(Classes classes);

/// Moves means that nearly meet the degrees until they do, each in proportion to its variance.
void meet_degrees(Classes classes, ClassMatrix& means);

}  // namespace mgmoments::estimators
