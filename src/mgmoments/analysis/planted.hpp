#pragma once

#include <cstdint>

#include "mgmoments/analysis/partition.hpp"
#include "mgmoments/core/network.hpp"

namespace mgmoments::analysis {

struct PlantedOptions {
  std::uint64_t nodes = 240;
  std::uint64_t groups = 6;  ///< of equal size, to within one node
  double mean_degree = 120;
  double mixing = 0.3;  ///< the expected share of edges that join two groups
  double spread = 20;   ///< the largest activity of a node over the smallest
  std::uint64_t seed = 1;
};

struct PlantedNetwork {
  Network network;
  Partition groups;
};

/// A multigraph with known groups. Activities follow a power law of exponent 2 between 1 and
/// `spread`, and both ends of each edge are drawn in proportion to them. Throws InputError for
/// options that describe no such graph.
PlantedNetwork planted_partition(const PlantedOptions& options);

}  // namespace mgmoments::analysis
