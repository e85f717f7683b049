#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "mgmoments/samplers/partition.hpp"
#include "mgmoments/samplers/sweep.hpp"
#include "mgmoments/samplers/tally.hpp"

/// The vector code of the `lanes` sampler, chosen for the processor at run time. Every instruction
/// set gives the same bits. `weights` is a packed triangle, on cache-line bounds, whose cells hold
/// kLanes chains side by side, as std::uint16_t or std::int32_t.
namespace mgmoments::samplers::lanes {

inline constexpr std::size_t kLanes = 16;

/// Counts of swaps are exact in floats up to this many nodes.
inline constexpr std::size_t kMostNodes = 4096;

/// Eight RandomStreams side by side: words[w][e] is word w of the state of engine e.
struct alignas(64) Engines {
  static constexpr std::size_t kCount = 8;
  std::array<std::array<std::uint64_t, kCount>, 4> words;
};

/// Fills `output`, a multiple of Engines::kCount words, with each engine's next outputs in turn.
void generate(Engines& engines, std::span<std::uint64_t> output);

/// Turns the lines of at most Sweep::kBatch stretches in every lane.
void turn_lines(std::span<const Stretch> stretches, std::uint16_t* weights, Engines& engines);
void turn_lines(std::span<const Stretch> stretches, std::int32_t* weights, Engines& engines);

/// Adds the plain sums of the pairs among the parts from `first_part` up.
void add_plain_sums(const std::uint16_t* weights, const Partition& parts, std::size_t first_part,
                    Tally& tally);
void add_plain_sums(const std::int32_t* weights, const Partition& parts, std::size_t first_part,
                    Tally& tally);

/// Adds the plain sums and the controls of all pairs.
void add_controlled_sums(const std::uint16_t* weights, const Partition& parts, Tally& tally);
void add_controlled_sums(const std::int32_t* weights, const Partition& parts, Tally& tally);

}  // namespace mgmoments::samplers::lanes
