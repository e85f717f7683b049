#pragma once

#include "mgmoments/estimators/estimate.hpp"

namespace mgmoments::estimators {

/// The usual formula, omega = d_i d_j / sum(d): a row's sum times a column's, over that of all
/// rows. An undirected loop has half of that. It gives no chi, sigma or beta.
Moments omega0(const DegreeSequence& degrees);

}  // namespace mgmoments::estimators
