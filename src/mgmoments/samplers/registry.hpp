#pragma once

#include <string>

#include "mgmoments/core/registry.hpp"

namespace mgmoments::samplers {

struct Sampler {
  std::string name;
};

using Registry = mgmoments::Registry<Sampler>;

Registry builtin_samplers();

}  // namespace mgmoments::samplers
