#pragma once

#include <vector>

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/multigraph.hpp"

namespace mgmoments::samplers {

/// A simple graph with these degrees, in time about linear in its size. Each node in turn is joined
/// to the others that have most degree left, which never fails (Havel, 1955; Hakimi, 1962; for any
/// order of turns and for directed graphs, Kleitman and Wang, 1973). With `largest_first` the hubs
/// take each other, and otherwise the smallest nodes take the hubs: the two extremes of
/// assortativity. The first has the fewest loops, and the second about the most.
std::vector<Edge> nested_graph(const GraphSpace& space, bool largest_first);

}  // namespace mgmoments::samplers
