#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mgmoments::bench {

inline constexpr std::uint64_t kMaxRepeats = 1000;

/// What a profile times, and for how long.
struct ProfileSettings {
  std::vector<std::string> samplers;  ///< by default, all that are for the model
  double seconds = 3;                 ///< of CPU time, for each run of a sampler
  std::uint64_t repeats = 3;
};

}  // namespace mgmoments::bench
