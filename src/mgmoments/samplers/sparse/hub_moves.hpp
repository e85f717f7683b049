#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/lottery.hpp"
#include "mgmoments/samplers/problem.hpp"
#include "mgmoments/samplers/sparse/cycles.hpp"

namespace mgmoments::samplers {

/// Swaps between cycles of one edge and heavy pairs, whose weights are held whole. A shuffle would
/// find only about one single edge in such a pair, and so change it by little.
class HubMoves {
 public:
  /// The core is the classes from `core_class` up. `problem` must outlive this.
  HubMoves(const Problem& problem, std::size_t core_class);

  /// Whether the fringe is heavily joined to the top hub, and to no other.
  bool is_near_star() const { return rehangs_ > 0; }

  /// (a,c), (b,top) -> (b,c), (a,top), for a and b in the fringe. `spokes` holds each fringe node's
  /// weight with the top hub, and the cycles are the other edges.
  void rehang(InnerCycles& inner, OuterCycles& outer, std::span<std::uint32_t> spokes,
              RandomStream& random) const;

  /// (a,k), (b,l) <-> (a,b), (k,l) and (a,k), (m,l) <-> (a,m), (k,l), for members k, l and m, and
  /// many edges at once. The cycles must be shuffled.
  void exchange_with_core(InnerCycles& inner, OuterCycles& outer, SparseGraph& graph,
                          RandomStream& random) const;

  /// How many of these moves a draw makes.
  std::size_t count() const;

 private:
  /// Returns how many single edges the fringe then has within it, which is at most `most_inner`.
  std::int64_t exchange(std::int64_t inner, std::int64_t most_inner,
                        std::span<std::uint32_t> singles, std::uint32_t* core,
                        RandomStream& random) const;
  void change_members(std::span<std::uint32_t> singles, std::uint32_t* core,
                      RandomStream& random) const;

  const Problem& problem_;
  Lottery members_;                       ///< as often as the fringe is joined to them
  Lottery hubs_;                          ///< the members most likely to be joined to others
  Lottery classes_;                       ///< of the fringe, by their edges that avoid the top hub
  std::vector<std::uint32_t> exchanges_;  ///< of each member but the last, with later ones
  std::size_t rehangs_ = 0;
};

}  // namespace mgmoments::samplers
