#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "mgmoments/core/result.hpp"
#include "mgmoments/estimators/counting/count.hpp"
#include "mgmoments/estimators/free_parts.hpp"

namespace mgmoments::estimators {

/// The relative errors that the default estimate aims to keep on every entry.
inline constexpr double kPromisedOmegaError = 0.02;
inline constexpr double kPromisedChiSigmaError = 0.05;

inline double promised_error(const MomentField& field) {
  return field.matrix == &Moments::omega ? kPromisedOmegaError : kPromisedChiSigmaError;
}

/// A sampled value's bound is this many standard errors.
inline constexpr double kStandardErrorsInBound = 4;

/// What is known of one free part.
struct PartEstimate {
  Moments moments;
  TailFunction upper_tail;
  bool is_exact = false;
  std::optional<Count> graphs = {};  ///< if it was counted, and all are equally likely
  Moments bounds = {};               ///< absolute; left out where nobody needs them
  Accuracy omega_error{0, 0};        ///< relative, over the free pairs of nodes
  Accuracy chi_sigma_error{0, 0};
  /// Stands in for the moments of a simple part that needs no more work: they all follow from this
  /// omega, which its tails share. That halves the memory that a large table touches.
  std::shared_ptr<const ClassMatrix> presence = {};

  bool keeps_promise() const {
    return omega_error.max_error <= kPromisedOmegaError &&
           chi_sigma_error.max_error <= kPromisedChiSigmaError;
  }

  /// Sets those two errors from the bounds.
  void summarize_bounds(const FreePart& part);
};

/// Moments::beta: the row sums of chi, which in a simple graph are the degrees.
std::vector<double> expected_neighbours(const GraphSpace& space, const ClassMatrix& chi);

/// The moments, law and indicators of the whole space: its count if every part has one, and else
/// its errors, unless it is exact. It has bounds if a part misses the promise and has its own.
Estimate assemble(const GraphSpace& space, const FreeParts& free, std::vector<PartEstimate> parts);

/// The tails of a simple graph, from P(W = 1) raised by its bound.
TailFunction presence_tails(const ClassMatrix& chi, const ClassMatrix& bounds);

}  // namespace mgmoments::estimators
