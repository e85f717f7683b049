#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "mgmoments/runs/sample.hpp"

namespace mgmoments::runs {

/// Fewer would make a standard error too small whenever a run stops on it.
inline constexpr std::uint64_t kLeastChains = 32;

/// Draws need no sums and no error bars, and so fewer chains and a rougher fit.
enum class Use { kTruth, kDraws };

/// All that the input and the options settle before any chain moves.
struct Setup {
  /// Throws InputError for options that cannot be met. Costs one fit of omega1, which reports its
  /// progress.
  Setup(const GraphSpace& space, const SampleOptions& options, const samplers::Registry& samplers,
        Use use = Use::kTruth, const Monitor& monitor = {});

  /// For draws: kLeastChains other chains of the same plan. Throws InputError if they cannot fit in
  /// memory beside these.
  Setup offspring() const;

  /// False where the degrees allow a single graph, and `problem` and `plan` are null.
  bool has_chains() const { return plan != nullptr; }
  std::size_t block_count() const { return has_chains() ? chains / tally.chains : 0; }

  std::size_t tally_count() const { return block_count() / blocks_per_tally; }

  /// Of all the tallies, and roughly of all the chains' graphs.
  double tally_bytes() const { return static_cast<double>(tally.bytes() * tally_count()); }
  double graph_bytes() const { return plan->design().chain_bytes * static_cast<double>(chains); }

  std::string sampler;  ///< never "auto"
  std::uint64_t stream_version = 0;
  std::uint64_t seed = 0;
  std::uint64_t chains = 0;  ///< in whole blocks; for a truth, at least kLeastChains
  std::shared_ptr<const samplers::Problem> problem;
  std::shared_ptr<const samplers::Plan> plan;
  samplers::Tally::Shape tally;
  /// Consecutive blocks take turns at one tally, so that the sums do not grow with the chains.
  std::size_t blocks_per_tally = 1;
};

}  // namespace mgmoments::runs
