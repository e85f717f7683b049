#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string_view>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/core/moments.hpp"

namespace mgmoments::bench {

inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// What the rows and columns of an estimate stand for.
enum class Indexing { kByClass, kByNode };

/// One measure of an estimate's error.
struct Measure {
  double value = kUnknown;
  bool resolved = false;  ///< whether it stands clear of what the truth's noise alone would give
  double threshold = kUnknown;  ///< the least value that would
  double bound = kUnknown;  ///< the error against a perfect truth is below this, 95 times in 100

  /// What a table or a figure gives for it.
  double shown() const { return resolved ? value : bound; }
};

/// How far one moment's estimate lies from the truth, over the node pairs where that is positive.
struct Errors {
  Measure mean;            ///< of |estimate - truth| / truth
  Measure rms;             ///< of the same, with the truth's variance taken out of the square
  Measure max;             ///< of the same
  Measure mass;            ///< sum of |estimate - truth| over the sum of the truth
  double noise_floor = 0;  ///< the mean error that a perfect estimator would show
  /// If the mean is not resolved: by what factor the truth's standard errors must at least shrink.
  std::optional<double> resolving_factor;
};

inline constexpr std::array kMeasures{&Errors::mean, &Errors::rms, &Errors::max, &Errors::mass};

/// The noise floor of a truth whose mean se / value is `mean_se`.
double noise_floor(double mean_se);

/// Empty `standard_errors` mean an exact truth. Gives nothing if no pair has a positive truth.
/// `independent_cells` is as in samplers/statistics/cell_correlation.hpp. Where it is unknown, the
/// bounds allow for any correlation between the cells, and the mean and the mass are resolved as
/// if there were none.
std::optional<Errors> measure_errors(const DegreeSequence& degrees, const ClassMatrix& truth,
                                     const ClassMatrix& standard_errors,
                                     const PairTable<double>& estimate, Indexing indexing,
                                     std::optional<double> independent_cells = {});

/// The mean of a matrix by node over each pair of classes.
ClassMatrix class_means(const DegreeSequence& degrees, const PairTable<double>& by_node);

}  // namespace mgmoments::bench
