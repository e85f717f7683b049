#pragma once

#include <cstdint>
#include <optional>

#include "mgmoments/estimators/counting/work.hpp"
#include "mgmoments/estimators/part_estimate.hpp"

namespace mgmoments::estimators {

/// In the steps of Work: some milliseconds, and some seconds at worst.
inline constexpr std::int64_t kCheapCount = 500'000;
inline constexpr std::int64_t kLongestCount = 25'000'000;

/// Moments and entry law by counting the graphs, or by stub matching's closed form. The indicator
/// "log10_graphs" says how many there are, as does "graphs" where a double can: under stub
/// matching, only where that count is cheap. Throws TooLarge past kLongestCount.
Estimate exact(const GraphSpace& space, const Monitor& monitor = {});

/// The same if it takes no more than so many steps: work is never judged by the clock.
std::optional<Estimate> exact_if_cheap(const GraphSpace& space, std::int64_t steps = kCheapCount,
                                       const Monitor& monitor = {});

/// One part, by the best means for its model.
std::optional<PartEstimate> count_part(const FreePart& part, Work& work);

}  // namespace mgmoments::estimators
