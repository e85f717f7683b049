#pragma once

#include <string_view>

#include "mgmoments/core/network.hpp"
#include "mgmoments/core/result.hpp"
#include "mgmoments/estimators/registry.hpp"

namespace mgmoments::runs {

/// The default estimate, which aims at the errors of estimators/part_estimate.hpp on every entry:
/// by counting, by omega2, by refining that, or by a fixed amount of sampling. Where it falls short
/// it has bounds, and a note. Its work never depends on the clock.
estimators::NamedEstimate best_estimate(const GraphSpace& space, const Monitor& monitor = {});

/// Runs the estimator of that name, or best_estimate() for estimators::kAuto.
estimators::NamedEstimate named_estimate(const GraphSpace& space, std::string_view name,
                                         const estimators::Registry& estimators,
                                         const Monitor& monitor = {});

/// The same, timed and labelled, as a result file holds it.
Result estimate(const Network& network, std::string_view name,
                const estimators::Registry& estimators, const Monitor& monitor = {});

}  // namespace mgmoments::runs
