#pragma once

#include <nlohmann/json_fwd.hpp>

#include "mgmoments/bench/suite/suite.hpp"

namespace mgmoments::bench {

/// The profile of docs/suites.md, for a case that asks for one. Its runs take seeds of their own,
/// so they are independent of `truth`, and they follow one another, so none disturbs another.
nlohmann::ordered_json profile_case(const Case& profiled, const Result& truth,
                                    const Contenders& contenders,
                                    const samplers::Registry& samplers, int threads,
                                    const Monitor& monitor);

}  // namespace mgmoments::bench
