#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/samplers/statistics/diagnostics.hpp"
#include "mgmoments/samplers/statistics/row_correction.hpp"

namespace mgmoments::samplers {

/// Estimates the moments of one pair of classes after another, reusing its buffers.
class CellReader {
 public:
  /// Without `model` and `rows` the means are plain ones.
  CellReader(const Problem& problem, const HeavyCorner& heavy, const ControlModel* model,
             const RowCorrection* rows, std::span<const Tally> tallies, std::uint64_t draws);

  /// Turns to a cell that has pairs. The others then describe it.
  void read(std::size_t a, std::size_t b);

  MeanWithError omega() const { return {least_ + excess_.mean, excess_.variance}; }
  MeanWithError chi();
  MeanWithError variance();

  /// Whether the weight has varied often enough for rhat() to mean anything.
  bool has_varied() const;
  double rhat() const;

 private:
  /// Each chain's mean of a sum; chains that share it get the same.
  void load(Sum sum, std::vector<double>& values) const;
  double total(Sum sum) const;
  /// Averages the chains that share their sums, and gives the values that are then independent.
  std::span<const double> independent(std::vector<double>& values) const;
  /// `step` is how far one counted swap moves the control.
  MeanWithError estimate(std::span<const double> plain, std::span<const double> control,
                         double step) const;
  bool is_two_valued() const;

  const Problem& problem_;
  const HeavyCorner& heavy_;
  const ControlModel* model_;
  const RowCorrection* rows_;
  std::span<const Tally> tallies_;
  double draws_;
  std::size_t chains_;

  std::size_t a_ = 0;
  std::size_t b_ = 0;
  double least_ = 0;
  double terms_ = 0;  ///< in each chain's sum
  double gain_ = 0;
  bool rare_ = false;
  double mean_square_ = 0;
  MeanWithError plain_excess_;
  MeanWithError excess_;

  std::vector<double> weights_;
  std::vector<double> weight_controls_;  ///< scaled, but without the row correction
  std::vector<double> corrections_;      ///< and with it
  std::vector<double> per_lowering_;     ///< 1 / Y
  std::vector<double> row_excess_;
  std::vector<double> plain_;
  std::vector<double> control_;
};

}  // namespace mgmoments::samplers
