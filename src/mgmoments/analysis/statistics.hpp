#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "mgmoments/analysis/null_model.hpp"
#include "mgmoments/analysis/partition.hpp"
#include "mgmoments/core/registry.hpp"

namespace mgmoments::analysis {

/// A number to compare between the observed graph and draws from the null.
struct Statistic {
  std::string name;
  /// Must depend on the graph alone. NaN where it is undefined.
  std::function<double(const Multigraph&)> compute;
  /// If false, `compute` is called from many threads at once.
  bool calling_thread_only = false;
  std::string null = {};  ///< for a modularity, the name of the null matrix in it
  std::string note = {};  ///< what a user must know to read its test
};

using Statistics = Registry<Statistic>;

/// Pearson's correlation of the degrees at the two ends of an edge, counting parallel edges.
/// NaN if all nodes with edges have one degree.
double degree_assortativity(const Multigraph& graph);

/// Triples of nodes that are all adjacent, whatever the weights.
std::uint64_t triangle_count(const Multigraph& graph);

/// The share of paths of two edges that a third closes, whatever the weights; 0 with no such path.
double global_clustering(const Multigraph& graph);

struct StatisticChoices {
  std::vector<std::string> names;      ///< by default all, unless there are `own`
  std::optional<Partition> partition;  ///< outside labels, for partition_modularity
  std::uint64_t seed = 1;              ///< of the optimiser behind modularity
  std::vector<Statistic> own = {};     ///< the caller's, which follow the others
};

/// assortativity, triangles, clustering, distinct_edges, max_weight, modularity (optimised again on
/// every graph) and, given a partition, partition_modularity (with those groups held fixed), for
/// the graphs of `space`. Those that its model fixes are left out, and naming one throws
/// InputError. `null` is called only if a modularity is chosen.
Statistics builtin_statistics(const GraphSpace& space, const std::function<NullModel()>& null,
                              const StatisticChoices& choices = {});

}  // namespace mgmoments::analysis
