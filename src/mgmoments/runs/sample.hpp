#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/network.hpp"
#include "mgmoments/core/result.hpp"
#include "mgmoments/runs/ranks.hpp"
#include "mgmoments/samplers/registry.hpp"

namespace mgmoments::runs {

struct SampleOptions {
  std::string sampler = "auto";
  std::uint64_t seed = 1;
  std::optional<std::uint64_t> chains;  ///< by default, the sampler's choice for the input
  int threads = 0;                      ///< 0: every core; never changes the result
  Accuracy accuracy;
  std::optional<std::uint64_t> draws;  ///< a fixed number for each chain, in place of `accuracy`
  std::optional<double> time_limit;    ///< wall seconds
  Ranks* ranks = nullptr;  ///< the processes that share the chains; by default, this one
};

/// Throws InputError for options that sample() would refuse, without sampling.
void check_options(const GraphSpace& space, const SampleOptions& options,
                   const samplers::Registry& samplers);

/// Whether a ground truth already has the accuracy, or the draws, that the options ask for.
bool meets(const Result& result, const SampleOptions& options);

/// A ground truth. If stopped early it gives what it reached, marked as not converged.
Result sample(const Network& network, const SampleOptions& options,
              const samplers::Registry& samplers, const Monitor& monitor = {});

}  // namespace mgmoments::runs
