#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "mgmoments/samplers/probes.hpp"
#include "mgmoments/samplers/sweep.hpp"
#include "mgmoments/samplers/tally.hpp"

/// The vector code of the `lanes` sampler, chosen for the processor at run time. Every instruction
/// set gives the same bits. `weights` is a packed triangle, on cache-line bounds, whose cells hold
/// kLanes chains side by side, as std::uint16_t or std::int32_t.
namespace mgmoments::samplers::lanes {

inline constexpr std::size_t kLanes = 16;

inline constexpr std::size_t kColours = 4;

/// Eight RandomStreams side by side: words[w][e] is word w of the state of engine e.
struct alignas(64) Engines {
  static constexpr std::size_t kCount = 8;
  std::array<std::array<std::uint64_t, kCount>, 4> words;
};

Engines make_engines(RandomStream& seeds);

/// Fills `output`, a multiple of Engines::kCount words, with each engine's next outputs in turn.
void generate(Engines& engines, std::span<std::uint64_t> output);

/// Turns the lines of at most Sweep::kBatch stretches in every lane.
void turn_lines(std::span<const Stretch> stretches, std::uint16_t* weights, Engines& engines);
void turn_lines(std::span<const Stretch> stretches, std::int32_t* weights, Engines& engines);

/// Likewise any lines, whatever the layout of the cells.
void turn_lines(std::span<const Line> lines, std::uint16_t* weights, Engines& engines);
void turn_lines(std::span<const Line> lines, std::int32_t* weights, Engines& engines);

/// Adds the terms of all pairs, with their controls.
void add_step_terms(const std::uint16_t* weights, Tally& tally);
void add_step_terms(const std::int32_t* weights, Tally& tally);

/// Adds those of the tally's HeavyCorner without controls, from each of the triangles that lie one
/// after another in `corners` and hold its nodes alone.
void add_corner_terms(std::span<const std::uint16_t> corners, Tally& tally);
void add_corner_terms(std::span<const std::int32_t> corners, Tally& tally);

void add_probes(const std::uint16_t* weights, Probes& probes);
void add_probes(const std::int32_t* weights, Probes& probes);

}  // namespace mgmoments::samplers::lanes
