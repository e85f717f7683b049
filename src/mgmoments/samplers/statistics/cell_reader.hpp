#pragma once

#include <vector>

#include "mgmoments/samplers/statistics/diagnostics.hpp"
#include "mgmoments/samplers/statistics/row_correction.hpp"

namespace mgmoments::samplers {

/// Estimates the moments of one pair of classes after another, reusing its buffers.
class CellReader {
 public:
  /// Both must outlive this.
  CellReader(const Sums& sums, const RowCorrection& rows);

  /// Turns to a cell that has pairs. The others then describe it.
  void read(std::size_t a, std::size_t b);

  MeanWithError omega() const { return {terms_.least + excess_.mean, excess_.variance}; }
  MeanWithError variance() const { return variance_; }
  MeanWithError chi();
  /// Each group's omega, less a constant. Only of a cell whose omega has an error.
  const std::vector<double>& group_means() const { return weights_; }

  /// Whether the weight has varied often enough for rhat() to mean anything.
  bool has_varied() const;
  double rhat() const;

 private:
  /// Each group's mean of a term, less `response` times the excess of the two rows.
  void load(Sum sum, double offset, double response, std::vector<double>& values) const;
  /// The terms were summed about `centre`. `event` is how far one that has not been seen would move
  /// a term.
  MeanWithError estimate(const std::vector<double>& values, double centre, double event) const;
  MeanWithError find_variance();

  const Sums& sums_;
  const RowCorrection& rows_;
  const GraphSpace& space_;

  std::size_t a_ = 0;
  std::size_t b_ = 0;
  CellTerms terms_;
  CellResponse response_;
  Degree range_ = 0;   ///< from the least weight to the most
  double visits_ = 0;  ///< the terms in each chain's sum
  MeanWithError excess_;
  MeanWithError variance_;
  std::vector<double> weights_;
  std::vector<double> others_;
};

}  // namespace mgmoments::samplers
