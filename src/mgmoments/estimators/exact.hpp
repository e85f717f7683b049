#pragma once

#include <optional>

#include "mgmoments/estimators/estimate.hpp"

namespace mgmoments::estimators {

/// Moments and entry law by counting the graphs. The indicator "log10_graphs" says how many there
/// are, as does "graphs" where a double can. Throws TooLarge past a fixed amount of work.
Estimate exact(const GraphSpace& space);

/// The same if it takes no more than some milliseconds, judged by work done and not by the clock.
std::optional<Estimate> exact_if_cheap(const GraphSpace& space);

}  // namespace mgmoments::estimators
