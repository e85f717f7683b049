#include "mgmoments/samplers/lanes/kernels.hpp"

#include <vector>

// Each target costs compile time, and few processors have SSSE3 but not SSE4.
#define HWY_DISABLED_TARGETS HWY_SSSE3

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mgmoments/samplers/lanes/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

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
void plain_narrow(const std::uint16_t* weights, const Partition& parts, std::size_t first_part,
                  Tally& tally) {
  add_plain_sums(weights, parts, first_part, tally);
}
void plain_wide(const std::int32_t* weights, const Partition& parts, std::size_t first_part,
                Tally& tally) {
  add_plain_sums(weights, parts, first_part, tally);
}
void controlled_narrow(const std::uint16_t* weights, const Partition& parts, Tally& tally) {
  add_controlled_sums(weights, parts, tally);
}
void controlled_wide(const std::int32_t* weights, const Partition& parts, Tally& tally) {
  add_controlled_sums(weights, parts, tally);
}

}  // namespace mgmoments::samplers::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mgmoments::samplers::lanes {

HWY_EXPORT(generate);
HWY_EXPORT(turn_narrow);
HWY_EXPORT(turn_wide);
HWY_EXPORT(plain_narrow);
HWY_EXPORT(plain_wide);
HWY_EXPORT(controlled_narrow);
HWY_EXPORT(controlled_wide);

void generate(Engines& engines, std::span<std::uint64_t> output) {
  HWY_DYNAMIC_DISPATCH(generate)(engines, output);
}
void turn_lines(std::span<const Stretch> stretches, std::uint16_t* weights, Engines& engines) {
  HWY_DYNAMIC_DISPATCH(turn_narrow)(stretches, weights, engines);
}
void turn_lines(std::span<const Stretch> stretches, std::int32_t* weights, Engines& engines) {
  HWY_DYNAMIC_DISPATCH(turn_wide)(stretches, weights, engines);
}
void add_plain_sums(const std::uint16_t* weights, const Partition& parts, std::size_t first_part,
                    Tally& tally) {
  HWY_DYNAMIC_DISPATCH(plain_narrow)(weights, parts, first_part, tally);
}
void add_plain_sums(const std::int32_t* weights, const Partition& parts, std::size_t first_part,
                    Tally& tally) {
  HWY_DYNAMIC_DISPATCH(plain_wide)(weights, parts, first_part, tally);
}
void add_controlled_sums(const std::uint16_t* weights, const Partition& parts, Tally& tally) {
  HWY_DYNAMIC_DISPATCH(controlled_narrow)(weights, parts, tally);
}
void add_controlled_sums(const std::int32_t* weights, const Partition& parts, Tally& tally) {
  HWY_DYNAMIC_DISPATCH(controlled_wide)(weights, parts, tally);
}

}  // namespace mgmoments::samplers::lanes
#endif
