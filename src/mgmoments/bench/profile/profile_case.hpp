#pragma once

#include "mgmoments/bench/suite/suite.hpp"

namespace mgmoments::bench {

/// Those of the settings that are for this model, or by default all that are. Throws InputError for
/// an unknown name, or if none is.
std::vector<std::string> samplers_to_time(const ProfileSettings& settings, const Model& model,
                                          const samplers::Registry& samplers);

/// The profile of docs/suites.md, for a case that asks for one. Its runs take seeds of their own,
/// so they are independent of `truth`, and they follow one another, so none disturbs another.
Profile profile_case(const Case& profiled, const Result& truth, const Contenders& contenders,
                     const samplers::Registry& samplers, int threads, const Monitor& monitor);

}  // namespace mgmoments::bench
