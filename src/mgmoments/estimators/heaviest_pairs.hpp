#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>

#include "mgmoments/core/result.hpp"

namespace mgmoments::estimators {

/// The `count` pairs of degrees with the largest omega, in descending order. Each is an object with
/// two nodes that have them ("source", "target"), their "degrees" (out and in, if directed), the
/// number of such "pairs", and each moment that the result holds.
nlohmann::ordered_json heaviest_pairs(const Result& result, std::size_t count = 10);

}  // namespace mgmoments::estimators
