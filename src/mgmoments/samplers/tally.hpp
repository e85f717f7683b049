#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "mgmoments/core/large_vector.hpp"
#include "mgmoments/samplers/controls/control_model.hpp"

namespace mgmoments::samplers {

/// The three terms of CellTerms. A simple graph needs the first alone.
enum Sum : std::size_t { kWeight, kPresence, kSquare, kSumCount };

/// The running sums of one block of chains, or of several that take turns, for each pair of classes
/// and group of chains.
///
/// They are floats, added in a fixed order by the blocks that own them, so their rounding does
/// not depend on threads or vector width. It stays far below the noise until a chain has made a
/// million draws, which only a small table can: that one moves its floats into doubles as it goes.
class Tally {
 public:
  struct Shape {
    PairLayout cells;
    std::size_t chains = 0;
    /// Of each Sum: a divisor of `chains`, or 0. Chain c adds to group c % groups.
    std::array<std::size_t, kSumCount> groups{};
    bool settles = false;  ///< into doubles

    /// For each of `tallies` tallies. A large table has 32 groups in all for omega, or one for each
    /// tally if that is more, and half as many for chi and sigma.
    static Shape choose(const Problem& problem, std::size_t chains, std::size_t tallies);

    std::size_t bytes() const;
    /// Whether that many have enough groups for error bars, in 300 bytes a cell or in 4 MB.
    bool suits(std::size_t tallies) const;
    /// Whether there is room to gain from coarsen().
    bool coarsens() const { return !settles && groups[kWeight] % 8 == 0; }
  };

  /// `model` must outlive this.
  Tally(const Shape& shape, const ControlModel& model);

  const Shape& shape() const { return shape_; }
  const ControlModel& model() const { return *model_; }

  /// The groups of one sum of a cell in the row a. Those of (a, b + 1) lie stride() further on.
  float* sums(Sum sum, std::size_t a, std::size_t b) { return &recent_[place(sum, a, b)]; }
  std::size_t stride() const { return stride_; }

  /// Writes each group's whole sum.
  void read(Sum sum, std::size_t a, std::size_t b, double* groups) const {
    const std::size_t first = place(sum, a, b);
    const std::size_t count = shape_.groups[sum];
    for (std::size_t group = 0; group < count; ++group) groups[group] = recent_[first + group];
    if (!shape_.settles) return;
    for (std::size_t group = 0; group < count; ++group) groups[group] += settled_[first + group];
  }

  /// For each chain, summed over all draws and the nodes of a class: the pairs that reach a level's
  /// step and join unlike colours, and all those that reach it.
  double* crossings(std::size_t level, std::size_t a) {
    return &counts_[1 + 2 * (level * shape_.cells.side + a) * shape_.chains];
  }
  double* neighbours(std::size_t level, std::size_t a) {
    return crossings(level, a) + shape_.chains;
  }

  /// Once this draw's crossings are in. For each class and chain, half of the swaps that lower a
  /// pair of it, on average, as the other chains have seen them: so no control is scaled by its own
  /// noise.
  void find_lowering(std::size_t level, std::size_t colours, std::vector<float>& halves);
  /// Likewise, for each chain, the crossings of all classes.
  std::vector<double> mean_crossings(std::size_t level);
  /// Likewise, for each class and chain, a node's neighbours.
  void find_neighbours(std::size_t level, std::vector<float>& means);

  /// Follows each draw.
  void end_draw();

  /// Where the shape coarsens, rounds the sums as coarse_sums.hpp says. That adds to their variance
  /// less than a thousandth, which their spread then includes.
  void coarsen();
  /// The sums without loss, if nothing was added since then, in a little over a third of the room.
  std::size_t packed_size() const;
  void pack(std::span<std::byte> packed) const;
  void unpack(std::span<const std::byte> packed);

  /// The first are the sums that pack() stands for.
  std::vector<std::span<std::byte>> bytes();

 private:
  /// For each chain, the mean of a count over the other chains' draws, this one included.
  void mean_of_others(const double* counts, double* means) const;

  /// Calls visit(first float, floats, first packed byte) for each sum of each cell.
  template <typename Visit>
  void share_sums(const Visit& visit) const;

  std::size_t place(Sum sum, std::size_t a, std::size_t b) const {
    return shape_.cells.index(a, b) * stride_ + first_[sum];
  }

  Shape shape_;
  const ControlModel* model_;
  std::array<std::size_t, kSumCount> first_{};
  std::size_t stride_ = 0;
  LargeVector<float> recent_;
  LargeVector<double> settled_;
  LargeVector<double> counts_;  ///< the draws, and then the crossings and neighbours
};

}  // namespace mgmoments::samplers
