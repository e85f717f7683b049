#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mgmoments/core/symmetric_matrix.hpp"
#include "mgmoments/estimators/class_pairs.hpp"
#include "mgmoments/estimators/counting/count.hpp"

namespace mgmoments::estimators {

struct CountedGraphs {
  Count graphs;
  /// P(W >= 1), P(W >= 2), ... for each pair of classes, as far as they are positive.
  SymmetricMatrix<std::vector<double>> tails;
};

/// The graphs on four nodes, where `slack` is the smaller of the least degree and the number of
/// edges that miss the largest node: the ways to write it as a sum of three.
inline double four_node_graphs(Degree slack) {
  return static_cast<double>(slack + 1) * static_cast<double>(slack + 2) / 2;
}

/// Counts by N(d) d_i = sum over j and k >= 1 of N(d - k e_i - k e_j), for a node i of the least
/// degree, memoised on sorted degrees. Gives nothing if that takes more than `max_work` steps.
std::optional<CountedGraphs> count_graphs(Classes classes, std::int64_t max_work);

}  // namespace mgmoments::estimators
