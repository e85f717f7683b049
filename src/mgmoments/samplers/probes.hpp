#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/samplers/partition.hpp"

namespace mgmoments::samplers {

/// For each chain of a block, the total weight and the distinct edges between each two bands.
class Probes {
 public:
  /// `bands` must outlive this.
  Probes(const Bands& bands, std::size_t chains)
      : bands_(bands), chains_(chains), values_(2 * triangle_size(bands.size()) * chains) {}

  const Partition& bands() const { return bands_; }
  std::size_t chains() const { return chains_; }

  /// One value for each chain.
  double* weights(std::size_t a, std::size_t b) {
    return &values_[2 * triangle_index(a, b) * chains_];
  }
  double* edges(std::size_t a, std::size_t b) { return weights(a, b) + chains_; }

  /// Adds one chain's distinct edges.
  void add(std::span<const Edge> graph, std::size_t chain) {
    // In integers, since a sum of doubles waits long for the one before it.
    const std::size_t side = bands_.size();
    std::vector<std::array<Degree, 2>> sums(side * side);
    for (const auto [i, j, weight] : graph) {
      auto& [total, count] = sums[bands_.of_source(i) * side + bands_.of_target(i, j)];
      total += weight;
      ++count;
    }
    for (std::size_t cell = 0; cell < sums.size(); ++cell) {
      weights(cell / side, cell % side)[chain] += static_cast<double>(sums[cell][0]);
      edges(cell / side, cell % side)[chain] += static_cast<double>(sums[cell][1]);
    }
  }

  /// Probe by probe.
  std::span<double> values() { return values_; }

 private:
  const Bands& bands_;
  std::size_t chains_;
  std::vector<double> values_;
};

}  // namespace mgmoments::samplers
