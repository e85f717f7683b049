#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "mgmoments/analysis/overlaps.hpp"
#include "mgmoments/analysis/overlaps/projection.hpp"
#include "mgmoments/analysis/overlaps/tail_count.hpp"

namespace mgmoments::analysis {

/// The observed overlaps and the drawn ones, as a histogram for each pair of classes. Its pairs of
/// nodes are exchangeable, so a draw gives as many samples of their null as they are.
class PooledOverlaps {
 public:
  /// Throws InputError if the side has no pair, or too many.
  PooledOverlaps(const Multigraph& graph, const DegreeSequence& degrees,
                 const OverlapOptions& options, const Monitor& monitor);

  const SideLayout& side() const { return side_; }

  /// Counts the draws in the pairs of classes that are open.
  void add(std::span<const Projection> draws, const Monitor& monitor);

  /// Finds the tests whose Monte Carlo error may decide whether they are discoveries. The pairs of
  /// classes that hold one want more draws, as do those that have had both fewer than `least_draws`
  /// and fewer than `least_samples`. Opens them, those with the fewest samples first, until
  /// `most_pairs` pairs of nodes are open; and returns how many are.
  std::uint64_t review(std::uint64_t least_draws, std::uint64_t least_samples,
                       std::uint64_t most_pairs);

  /// Sets the q-values, after the last review and before any score is read.
  void conclude();

  /// Each score that some pairs of nodes have, with their number.
  void for_each_score(const std::function<void(const OverlapScore&, std::uint64_t)>& visit) const;

  void for_each_pair(const std::function<bool(const OverlapScore&)>& wanted,
                     const OverlapVisit& visit, const Monitor& monitor) const;

 private:
  /// Its arrays go by Tail.
  struct Bin {
    std::uint32_t observed = 0;
    std::uint32_t in_this_draw = 0;
    std::uint64_t drawn = 0;
    /// Sums 2 r + 1 over its samples, where r counts those before it in its sorted draw. So up to
    /// any bin, these add up to the squares of each draw's samples in that lower tail.
    __uint128_t odd_ranks = 0;
    std::array<double, 2> q{};
    std::array<bool, 2> unresolved{};
  };
  /// A pair of classes. Its bins run from just below its lowest observed overlap to just above the
  /// highest, and the two at the ends take all that lies beyond.
  struct Cell {
    std::uint64_t pairs = 0;
    std::int64_t origin = 0;  ///< the overlap of its first bin
    std::size_t first_bin = 0;
    std::uint32_t width = 0;
    bool is_open = true;
    std::uint64_t samples = 0;
    double sum = 0;  ///< of the drawn overlaps, less `origin`
    double squares = 0;

    void add(std::int64_t above, double count) {
      sum += count * static_cast<double>(above);
      squares += count * static_cast<double>(above * above);
    }
  };
  using TailCounts = std::array<TailCount, 2>;

  /// Calls visit(cell, place, first other place, their overlaps) so that each pair of nodes comes
  /// once, for the cells of class a that `is_wanted`; and after each graph, finish(cell).
  template <typename IsWanted, typename Visit, typename Finish>
  void scan(std::span<const Projection> graphs, std::size_t a, IsWanted is_wanted, Visit visit,
            Finish finish) const;
  void count_observed(const Monitor& monitor);

  /// A cell of few pairs takes a draw's samples together, and compares each two.
  void add_few(Cell& cell, std::span<const std::uint32_t> overlaps);
  /// Any other takes them in parts, and walks its bins when the draw ends.
  void add_part(Cell& cell, std::span<const std::uint32_t> overlaps);
  void end_draw(Cell& cell);

  /// Calls visit(bin, its TailCounts) for each bin that holds an observed pair.
  template <typename Visit>
  void for_each_observed(const Cell& cell, Visit visit) const;
  /// Sets the bins' q-values as if each p were that figure. Those of a p above `most` become 1.
  void rank_tests(double (TailCount::*figure)() const, double most);
  OverlapScore score(const Cell& cell, std::size_t bin, const TailCounts& counts) const;

  OverlapOptions options_;
  std::vector<std::size_t> tails_;  ///< that are tested
  SideLayout side_;
  Projection observed_;
  std::vector<Cell> cells_;  ///< a triangle
  std::vector<Bin> bins_;
};

}  // namespace mgmoments::analysis
