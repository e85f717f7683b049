#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mgmoments/core/network.hpp"
#include "mgmoments/core/registry.hpp"
#include "mgmoments/estimators/registry.hpp"
#include "mgmoments/samplers/registry.hpp"

namespace mgmoments::bench {

/// Matrices of the adjacency matrix's shape, row after row, in the network's order. They are
/// symmetric for an undirected model. The diagonal of a loopless model is not read.
struct NodeMatrices {
  std::vector<double> omega;
  std::vector<double> chi = {};    ///< may stay empty
  std::vector<double> sigma = {};  ///< likewise
};

/// An estimator that gives each pair of nodes its own value. One that works by degree class
/// belongs in estimators::Registry, and needs no n x n memory.
struct NodeEstimator {
  std::string name;
  std::function<NodeMatrices(const Network&)> compute;
};

/// All that can be benchmarked, by name. Add to a copy to benchmark your own.
struct Methods {
  estimators::Registry estimators = estimators::builtin_estimators();
  Registry<NodeEstimator> node_estimators{"estimator"};
  samplers::Registry samplers = samplers::builtin_samplers();
};

}  // namespace mgmoments::bench
