#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/networks/options.hpp"

namespace mgmoments::io {

/// Equal but for the last bits of a computed matrix. Whole weights within the limit never are.
inline bool is_same_weight(double a, double b) {
  return std::abs(a - b) <= 1e-12 * std::max(a, b);
}

/// How the two directions of each pair of some Arcs become one undirected weight.
class Directions {
 public:
  /// The directions differ, and no option says how to join them.
  struct Conflict {
    std::uint64_t pairs = 0;  ///< with edges both ways
    std::optional<std::pair<NodeId, NodeId>> example;
    bool is_certain = true;  ///< or else an undirected list with parallel edges could look the same
  };

  Directions(const Arcs& arcs, const ReadOptions& options, bool declares_undirected);

  double weight(const PairSums& pair) const {
    return joined(pair.edges, for_edges_) + joined(pair.arcs, for_arcs_);
  }

  const std::optional<Conflict>& conflict() const { return conflict_; }
  const std::vector<std::string>& remarks() const { return remarks_; }

 private:
  static double joined(const std::array<double, 2>& sums, Symmetrize rule) {
    return rule == Symmetrize::kSum ? sums[0] + sums[1] : std::max(sums[0], sums[1]);
  }

  Symmetrize for_edges_ = Symmetrize::kSum;
  Symmetrize for_arcs_ = Symmetrize::kSum;
  std::optional<Conflict> conflict_;
  std::vector<std::string> remarks_;
};

}  // namespace mgmoments::io
