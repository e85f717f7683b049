#pragma once

#include <optional>

#include "mgmoments/estimators/free_parts.hpp"

namespace mgmoments::estimators {

/// Moments in which each row meets its degree exactly, where omega2's series has it
/// Gaussian: the Bethe approximation, with the ties between rows to first order.
struct ExactRows {
  Moments moments;  ///< of a simple graph, omega alone
  /// The share of an entry's variance that the degrees take away, less the part that is due to the
  /// tighter of its two rows. The errors grow with it.
  ClassMatrix shared_leverage;
  /// What the ties between rows add to its log-odds.
  ClassMatrix tie_shifts;
  /// The variance with which each entry acts on the other rows.
  ClassMatrix acting_variance;
  /// The mean slope of the log of the number of graphs, as two nodes lose an edge.
  ClassMatrix log_odds;
};

/// Starts from fitted geometric or Bernoulli means, and keeps their row sums. Nothing if they
/// do not settle.
std::optional<ExactRows> fit_exact_rows(const FreePart& part, const ClassMatrix& fitted,
                                        const Monitor& monitor);

}  // namespace mgmoments::estimators
