#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/lottery.hpp"
#include "mgmoments/samplers/problem.hpp"
#include "mgmoments/samplers/sparse/cycles.hpp"

namespace mgmoments::samplers {

/// Swaps between single edges of Cycles and heavy pairs, whose weights are held whole. A shuffle
/// would find only about one single edge in such a pair, and so change it by little.
///
/// Each picks its edges at random, since their order in the lists depends on the graph.
class HubMoves {
 public:
  /// The core is the classes from `core_class` up. `problem` must outlive this.
  HubMoves(const Problem& problem, std::size_t core_class);

  /// Whether the fringe is heavily joined to the top hub, and to no other.
  bool is_near_star() const { return rehangs_ > 0; }

  /// (a,c), (b,top) -> (b,c), (a,top), for a and b in the fringe. `spokes` holds each fringe node's
  /// link to the top hub, of weight 0 if it has none, and `cycles` the other edges.
  void rehang(Cycles& cycles, std::span<Link> spokes, RandomStream& random) const;

  /// (a,k), (m,l) -> (a,m), (k,l), for members k, m and l.
  void change_members(Cycles& cycles, SparseGraph& graph, RandomStream& random) const;

  /// (a,k), (b,l) <-> (a,b), (k,l), for members k and l.
  void exchange_with_core(Cycles& cycles, SparseGraph& graph, RandomStream& random) const;

  /// How many of these moves a draw proposes.
  std::size_t proposals() const { return rehangs_ + changes_ + exchanges_; }

 private:
  const Problem& problem_;
  Lottery members_;  ///< as often as the fringe is joined to them
  Lottery hubs_;     ///< the members most likely to be joined to others
  Lottery classes_;  ///< of the fringe, by their edges that avoid the top hub
  double member_tickets_ = 0;
  std::size_t rehangs_ = 0;
  std::size_t changes_ = 0;
  std::size_t exchanges_ = 0;
};

}  // namespace mgmoments::samplers
