#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/samplers/registry.hpp"

namespace mgmoments::runs {

inline constexpr std::uint64_t kMaxDraws = 100'000'000;

struct DrawOptions {
  std::uint64_t count = 1;
  std::string sampler = "auto";
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0: every core; never changes the draws
};

/// How the draws were made.
struct DrawRecord {
  std::uint64_t count = 0;  ///< those visited in order, if there were enough early
  std::uint64_t seed = 0;
  std::string sampler;
  std::uint64_t chains = 0;   ///< which take turns; 0 if each draw is exact
  std::uint64_t spacing = 0;  ///< the sampler's steps between a chain's last two draws
};

using DrawCallback = std::function<void(std::uint64_t index, const Multigraph&)>;

/// What to do with each draw. Any may be left empty.
struct DrawVisitor {
  /// Called from many threads at once, in any order.
  DrawCallback in_parallel = {};
  /// Called afterwards, from the calling thread, by ascending index.
  DrawCallback in_order = {};
  /// Asked after that, for each index. True ends the draws there.
  std::function<bool(std::uint64_t index)> enough = {};
};

/// Throws InputError for a count out of range or an unknown sampler.
void check_draw_options(const DrawOptions& options, const samplers::Registry& samplers);

/// Random graphs of a space: exact ones where the sampler has them, or else spaced by how long the
/// slowest probes take to forget. A smaller count gives the first draws of a larger one. Throws
/// Interrupted if a stop is requested.
DrawRecord for_each_draw(const GraphSpace& space, const DrawOptions& options,
                         const samplers::Registry& samplers, const DrawVisitor& visitor,
                         const Monitor& monitor = {});

}  // namespace mgmoments::runs
