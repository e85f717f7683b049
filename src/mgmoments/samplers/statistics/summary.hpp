#pragma once

#include "mgmoments/core/result.hpp"
#include "mgmoments/samplers/statistics/row_correction.hpp"

namespace mgmoments::samplers {

/// What the tallies say of each pair of classes.
struct Summary {
  Moments moments;
  Moments standard_errors;
  ClassMatrix rhat;
  ClassMatrix effective_samples;
  Accuracy accuracy;             ///< infinite while an entry has never been seen
  double max_rhat = 1;           ///< over the entries that have varied enough to tell
  double independent_cells = 1;  ///< see cell_correlation.hpp; of Detail::kEverything
};

enum class Detail {
  kOmega,       ///< omega, its errors, `accuracy` and `max_rhat`: what decides when to stop
  kEverything,  ///< the same bits for those, and the rest
};

/// The moments, with errors from the spread between groups of chains.
Summary summarize(const Sums& sums, Detail detail, int threads);

}  // namespace mgmoments::samplers
