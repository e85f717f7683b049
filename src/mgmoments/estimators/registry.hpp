#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "mgmoments/core/network.hpp"
#include "mgmoments/core/registry.hpp"
#include "mgmoments/core/result.hpp"
#include "mgmoments/estimators/estimate.hpp"

namespace mgmoments::estimators {

struct Estimator {
  std::string name;
  std::string description;
  /// A pure function of the degrees. Throws TooLarge for an input beyond its reach.
  std::function<Estimate(const GraphSpace&)> compute;
};

using Registry = mgmoments::Registry<Estimator>;

/// omega0, omega1, omega2 and exact.
Registry builtin_estimators();

/// Stands for the best answer that is quick: exact where counting is cheap, omega2 elsewhere.
inline constexpr std::string_view kAuto = "auto";

struct NamedEstimate {
  std::string method;  ///< the estimator that ran: never "auto"
  Estimate estimate;
};

/// Runs the estimator of that name, or kAuto. For callers that need the entry law.
NamedEstimate run_estimator(const GraphSpace& space, std::string_view name,
                            const Registry& estimators);

/// The same, timed and labelled, as a result file holds it.
Result estimate(const Network& network, std::string_view name, const Registry& estimators);

}  // namespace mgmoments::estimators
