// Matching stubs at random, exactly, with the same bits on every machine.
#pragma once

#include <span>
#include <vector>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/core/random.hpp"

namespace mgmoments::samplers {

/// How many of `draws` things, taken from `all` without replacement, are among `marked` ones.
Degree hypergeometric(Degree marked, Degree all, Degree draws, RandomStream& random);

/// Some of one node's ends of edges.
struct Stubs {
  NodeId node = 0;
  Degree count = 0;
};

/// Matches the rows' stubs with as many of the columns', and appends the distinct edges, row by
/// row. Takes time for each stub or for each pair, whichever is less.
void deal_table(std::span<const Stubs> rows, std::span<const Stubs> columns, RandomStream& random,
                std::vector<Edge>& edges);

}  // namespace mgmoments::samplers
