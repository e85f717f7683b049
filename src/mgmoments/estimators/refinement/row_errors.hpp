#pragma once

#include "mgmoments/estimators/correction/knots.hpp"
#include "mgmoments/estimators/refinement/exact_rows.hpp"

namespace mgmoments::estimators {

/// Relative bounds on the errors of exact rows, for the knots' stand-in. Each term is of the order
/// of one thing that they leave out, and its factor is set so that the sum covers the errors on
/// counted and sampled cases.
struct RowErrors {
  Moments all;
  Moments lasting;  ///< of an entry among a multigraph's hubs once they are sampled, less its noise
};

RowErrors errors_of_rows(const Knots& knots, const ClassMatrix& series_ratios,
                         const ExactRows& rows);

}  // namespace mgmoments::estimators
