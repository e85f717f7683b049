#pragma once

#include <cstddef>

#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/lottery.hpp"
#include "mgmoments/samplers/sparse/stub_graph.hpp"

/// The swaps that touch the fringe, by how many of their four nodes lie in the core. Each keeps the
/// uniform law on StubGraph's states, and leaves pinned edges alone.
namespace mgmoments::samplers::fringe {

/// The odds by which the core's members are proposed.
struct CoreOdds {
  Lottery any;   ///< as often as the fringe is joined to them
  Lottery hubs;  ///< those most likely to be joined to each other
};

/// Each fringe stub trades its mate with a random fringe stub.
void trade_mates(StubGraph& graph, RandomStream& random);

/// The same trades by the classic chain's rule, on an unpinned graph. Counting the weights is slow,
/// but it moves the edges of a heavy pair, nearly all of which a permutation would pin.
void trade_by_weight(StubGraph& graph, RandomStream& random);

/// Each fringe stub that is joined to the core turns to another member:
/// (a,k), (m,l) -> (a,m), (k,l), for members k, m and l.
void change_members(StubGraph& graph, const CoreOdds& odds, RandomStream& random);

/// (a,k), (b,l) <-> (a,b), (k,l), for members k and l, proposed `count` times from the core's side:
/// picking edges at random would seldom find two hubs' together.
void exchange_with_core(StubGraph& graph, std::size_t count, const CoreOdds& odds,
                        RandomStream& random);

}  // namespace mgmoments::samplers::fringe
