#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/networks/options.hpp"

namespace mgmoments::io {

/// Equal but for the last bits of a computed matrix. Whole weights within the limit never are.
inline bool is_same_weight(double a, double b) {
  return std::abs(a - b) <= 1e-12 * std::max(a, b);
}

/// The shape of a listing's network, and how its pairs become the entries of that network.
struct Shaping {
  Shape shape = Shape::kUndirected;
  SideNodes sides = {};
  bool keeps_directions = false;  ///< directed, or a table with a label on both sides
  bool edges_go_both_ways = false;
  Symmetrize for_edges = Symmetrize::kSum;
  Symmetrize for_arcs = Symmetrize::kSum;
  std::vector<std::string> remarks = {};

  /// Calls `visit(source, target, weight)` for a pair's one or two entries.
  template <typename Visit>
  void for_each_entry(const PairSums& pair, Visit visit) const {
    const auto joined = [](const std::array<double, 2>& sums, Symmetrize rule) {
      return rule == Symmetrize::kSum ? sums[0] + sums[1] : std::max(sums[0], sums[1]);
    };
    const double edges = joined(pair.edges, for_edges);
    if (!keeps_directions || pair.low == pair.high) {
      visit(pair.low, pair.high, edges + joined(pair.arcs, for_arcs));
      return;
    }
    visit(pair.low, pair.high, pair.arcs[0] + (edges_go_both_ways ? edges : pair.edges[0]));
    visit(pair.high, pair.low, pair.arcs[1] + (edges_go_both_ways ? edges : pair.edges[1]));
  }
};

/// By the table of shapes in docs/input.md. Throws InputError if the input is ambiguous, or cannot
/// have the shape that is asked for.
Shaping choose_shape(const Listing& listing, const ReadOptions& options);

}  // namespace mgmoments::io
