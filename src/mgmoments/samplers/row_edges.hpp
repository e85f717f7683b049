#pragma once

#include <cstddef>
#include <vector>

#include "mgmoments/core/multigraph.hpp"

namespace mgmoments::samplers {

/// Appends the edges (i, j) for i in [first, j), whose weights lie kStride apart from `weights` on.
template <std::size_t kStride = 1, typename Weight>
void append_row_edges(const Weight* weights, NodeId first, NodeId j, std::vector<Edge>& edges) {
  std::size_t count = edges.size();
  edges.resize(count + j - first);
  // Every pair is written and only the present ones kept: a branch would be a coin toss.
  for (NodeId i = first; i < j; ++i, weights += kStride) {
    edges[count] = {i, j, *weights};
    count += *weights > 0 ? 1 : 0;
  }
  edges.resize(count);
}

}  // namespace mgmoments::samplers
