#include "mgmoments/samplers/lanes/kernels.hpp"

#include <algorithm>
#include <functional>
#include <mutex>
#include <vector>

#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mgmoments/samplers/lanes/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "mgmoments/samplers/lanes/counting-inl.hpp"
#include "mgmoments/samplers/lanes/measuring-inl.hpp"
#include "mgmoments/samplers/lanes/moves-inl.hpp"

// Highway dispatches on plain functions, so each width of weight gets its own.
HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::lanes::HWY_NAMESPACE {

void turn_narrow(std::span<const Stretch> stretches, std::uint16_t* weights, Engines& engines) {
  turn_lines<std::uint16_t>(stretches, weights, engines);
}
void turn_wide(std::span<const Stretch> stretches, std::int32_t* weights, Engines& engines) {
  turn_lines<std::int32_t>(stretches, weights, engines);
}
void lines_narrow(std::span<const Line> lines, std::uint16_t* weights, Engines& engines) {
  turn_each_line<std::uint16_t>(lines, weights, engines);
}
void lines_wide(std::span<const Line> lines, std::int32_t* weights, Engines& engines) {
  turn_each_line<std::int32_t>(lines, weights, engines);
}
void steps_narrow(const std::uint16_t* weights, Tally& tally) {
  add_step_terms<std::uint16_t>(weights, tally);
}
void steps_wide(const std::int32_t* weights, Tally& tally) {
  add_step_terms<std::int32_t>(weights, tally);
}
void corner_narrow(std::span<const std::uint16_t> corners, Tally& tally) {
  add_corner_terms<std::uint16_t>(corners, tally);
}
void corner_wide(std::span<const std::int32_t> corners, Tally& tally) {
  add_corner_terms<std::int32_t>(corners, tally);
}
void probes_narrow(const std::uint16_t* weights, Probes& probes) {
  add_probes<std::uint16_t>(weights, probes);
}
void probes_wide(const std::int32_t* weights, Probes& probes) {
  add_probes<std::int32_t>(weights, probes);
}

}  // namespace mgmoments::samplers::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mgmoments::samplers::lanes {

HWY_EXPORT(generate);
HWY_EXPORT(turn_narrow);
HWY_EXPORT(turn_wide);
HWY_EXPORT(lines_narrow);
HWY_EXPORT(lines_wide);
HWY_EXPORT(steps_narrow);
HWY_EXPORT(steps_wide);
HWY_EXPORT(corner_narrow);
HWY_EXPORT(corner_wide);
HWY_EXPORT(probes_narrow);
HWY_EXPORT(probes_wide);

Engines make_engines(RandomStream& seeds) {
  Engines engines{};
  for (auto& words : engines.words) std::ranges::generate(words, std::ref(seeds));
  return engines;
}

void generate(Engines& engines, std::span<std::uint64_t> output) {
  HWY_DYNAMIC_DISPATCH(generate)(engines, output);
}
void turn_lines(std::span<const Stretch> stretches, std::uint16_t* weights, Engines& engines) {
  HWY_DYNAMIC_DISPATCH(turn_narrow)(stretches, weights, engines);
}
void turn_lines(std::span<const Stretch> stretches, std::int32_t* weights, Engines& engines) {
  HWY_DYNAMIC_DISPATCH(turn_wide)(stretches, weights, engines);
}
void turn_lines(std::span<const Line> lines, std::uint16_t* weights, Engines& engines) {
  HWY_DYNAMIC_DISPATCH(lines_narrow)(lines, weights, engines);
}
void turn_lines(std::span<const Line> lines, std::int32_t* weights, Engines& engines) {
  HWY_DYNAMIC_DISPATCH(lines_wide)(lines, weights, engines);
}
void add_step_terms(const std::uint16_t* weights, Tally& tally) {
  HWY_DYNAMIC_DISPATCH(steps_narrow)(weights, tally);
}
void add_step_terms(const std::int32_t* weights, Tally& tally) {
  HWY_DYNAMIC_DISPATCH(steps_wide)(weights, tally);
}
void add_corner_terms(std::span<const std::uint16_t> corners, Tally& tally) {
  HWY_DYNAMIC_DISPATCH(corner_narrow)(corners, tally);
}
void add_corner_terms(std::span<const std::int32_t> corners, Tally& tally) {
  HWY_DYNAMIC_DISPATCH(corner_wide)(corners, tally);
}
void add_probes(const std::uint16_t* weights, Probes& probes) {
  HWY_DYNAMIC_DISPATCH(probes_narrow)(weights, probes);
}
void add_probes(const std::int32_t* weights, Probes& probes) {
  HWY_DYNAMIC_DISPATCH(probes_wide)(weights, probes);
}

}  // namespace mgmoments::samplers::lanes
#endif
