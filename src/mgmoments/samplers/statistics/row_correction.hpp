#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/samplers/tally.hpp"

namespace mgmoments::samplers {

/// The sums of all blocks, and what they are sums of.
struct Sums {
  std::span<const Tally> tallies;
  std::uint64_t draws = 0;
  HeavyCorner corner;  ///< as it was measured
  std::size_t blocks_per_tally = 1;

  const ControlModel& model() const { return tallies.front().model(); }
  const Tally::Shape& shape() const { return tallies.front().shape(); }
  std::size_t chains() const { return tallies.size() * blocks_per_tally * shape().chains; }
  std::size_t groups(Sum sum) const { return tallies.size() * shape().groups[sum]; }

  /// Writes one sum of a cell for each group.
  void read(Sum sum, std::size_t a, std::size_t b, double* values) const {
    for (const Tally& tally : tallies) {
      tally.read(sum, a, b, values);
      values += shape().groups[sum];
    }
  }

  /// How often each chain has measured each pair of a cell.
  double visits(std::size_t a, std::size_t b) const {
    const double repeats =
        corner.holds(a, b) ? static_cast<double>(corner.repeats) * model().terms(a, b).repeat : 0;
    return static_cast<double>(draws) * (1 + repeats);
  }
};

/// A chance excess in a node's count of swaps inflates the controls of its whole row. The row must
/// sum to the degree, so that excess can be solved for and taken out again. It is a fixed linear
/// function of the controls, so it has mean zero as they do.
class RowCorrection {
 public:
  RowCorrection(const Sums& sums, int threads);

  /// The relative excess of a margin in each group of chains.
  const float* excess(std::size_t a) const { return &excess_[a * groups_]; }

 private:
  std::size_t groups_;
  std::vector<float> excess_;
};

}  // namespace mgmoments::samplers
