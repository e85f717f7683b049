#pragma once

#include <string>
#include <string_view>

#include "mgmoments/analysis/communities/modularity.hpp"
#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/network.hpp"
#include "mgmoments/core/result.hpp"
#include "mgmoments/estimators/registry.hpp"

namespace mgmoments::analysis {

/// The moments that an observed network is held against.
struct NullModel {
  std::string name;    ///< for users: the estimator that ran, or the file's name
  std::string method;  ///< the estimator or sampler behind the moments
  estimators::Estimate estimate;
};

/// Throws InputError if the network is a bare degree sequence.
const Multigraph& observed_graph(const Network& network);

/// `choice` is an estimator's name, estimators::kAuto or the path of a result file. The null's
/// notes go to the monitor. Throws InputError for a file with other degrees or another model, and
/// before any work for a bare degree sequence.
NullModel choose_null(const Network& network, std::string_view choice,
                      const estimators::Registry& estimators, const Monitor& monitor = {});

/// The result must have these degrees, in any order: moments depend on nothing else. The standard
/// errors of a finished ground truth become its bounds.
NullModel null_from_result(const GraphSpace& space, Result result, std::string name);

/// omega0 becomes the textbook null, with its diagonal.
ModularityNull modularity_null(const GraphSpace& space, const NullModel& null);

}  // namespace mgmoments::analysis
