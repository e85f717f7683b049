#pragma once

#include <optional>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/core/moments.hpp"

namespace mgmoments::bench {

/// What the rows and columns of an estimate stand for.
enum class Indexing { kByClass, kByNode };

/// How far one moment's estimate lies from the truth, over the node pairs where that is positive.
struct Errors {
  double mean = 0;         ///< of |estimate - truth| / truth
  double max = 0;          ///< likewise
  double mass = 0;         ///< sum of |estimate - truth| over the sum of the truth
  double noise_floor = 0;  ///< the mean error that a perfect estimator would show
  /// Whether each error stands clear of what the truth's noise alone would give.
  bool mean_resolved = false;
  bool max_resolved = false;
  bool mass_resolved = false;
  /// If the mean is not resolved: by what factor the truth's standard errors must at least shrink.
  std::optional<double> resolving_factor;
};

/// The noise floor of a truth whose mean se / value is `mean_se`.
double noise_floor(double mean_se);

/// Empty `standard_errors` mean an exact truth. Gives nothing if no pair has a positive truth.
std::optional<Errors> measure_errors(const DegreeSequence& degrees, const ClassMatrix& truth,
                                     const ClassMatrix& standard_errors,
                                     const PairTable<double>& estimate, Indexing indexing);

/// The mean of a matrix by node over each pair of classes.
ClassMatrix class_means(const DegreeSequence& degrees, const PairTable<double>& by_node);

}  // namespace mgmoments::bench
