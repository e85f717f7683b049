#pragma once

#include <string_view>

#include "mgmoments/core/registry.hpp"
#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

using Registry = mgmoments::Registry<Sampler>;

inline constexpr std::string_view kAutoSampler = "auto";

Registry builtin_samplers();

/// The sampler of that name or, for kAutoSampler, the one whose draws should cost least.
const Sampler& choose_sampler(const Registry& registry, std::string_view name,
                              const Problem& problem);

}  // namespace mgmoments::samplers
