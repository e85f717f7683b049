#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/samplers/statistics/control_model.hpp"
#include "mgmoments/samplers/tally.hpp"

namespace mgmoments::samplers {

/// What the controls of each class share, for every chain, so that a cell needs only its own sums.
///
/// A chance excess in a node's count of neighbours inflates the controls of its whole row. The row
/// must sum to the degree, so that excess can be solved for and taken out again. It is a fixed
/// linear function of the controls, so it has mean zero as they do.
class RowCorrection {
 public:
  RowCorrection(const Problem& problem, const ControlModel& model, std::span<const Tally> tallies,
                std::uint64_t draws, int threads);

  /// The mean Y of a cell, as the other chains saw it, is lowering(a)[chain] + lowering(b)[chain].
  const double* lowering(std::size_t a) const { return &lowering_[a * chains_]; }
  /// The relative excess of a class's neighbours in each chain.
  const double* excess(std::size_t a) const { return &excess_[a * chains_]; }

 private:
  void find_lowering(const Problem& problem, std::span<const Tally> tallies, std::uint64_t draws);
  void find_excess(const Problem& problem, const ControlModel& model, const Tally& tally,
                   std::size_t first_chain, std::uint64_t draws);

  std::size_t chains_;
  std::vector<double> lowering_;
  std::vector<double> excess_;
};

}  // namespace mgmoments::samplers
