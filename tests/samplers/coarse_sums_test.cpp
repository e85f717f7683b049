#include "mgmoments/samplers/coarse_sums.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "mgmoments/samplers/chance.hpp"

namespace mgmoments::samplers {
namespace {

TEST(CoarseSums, MoveLittleAndThenPackWithoutLoss) {
  RandomStream random(1, 0, Purpose::kTest);
  const auto of_any_size = [&] {
    return std::ldexp(random_unit(random) - 0.5, static_cast<int>(random.below(220)) - 150);
  };
  double moved = 0;
  constexpr int kTrials = 5000;
  for (int trial = 0; trial < kTrials; ++trial) {
    const double centre = of_any_size();
    const double spread = std::ldexp(centre, 3 - static_cast<int>(random.below(30)));
    std::array<float, 8> sums{};
    for (float& sum : sums) sum = static_cast<float>(centre + spread * (random_unit(random) - 0.5));
    const auto [least, most] = std::ranges::minmax(sums);
    const double allowed = (most - least) / 250.0 + 0x1p-21 * std::max(most, -least) + 0x1p-125;

    std::array<float, 8> coarse = sums;
    coarsen(coarse);
    for (std::size_t at = 0; at < sums.size(); ++at) ASSERT_NEAR(coarse[at], sums[at], allowed);
    moved += (coarse[0] - sums[0]) / allowed;

    std::array<std::byte, packed_size(8)> packed{};
    pack(coarse, packed.data());
    std::array<float, 8> unpacked{};
    unpack(packed.data(), unpacked);
    ASSERT_EQ(unpacked, coarse);
  }
  EXPECT_LT(std::abs(moved), 4 * std::sqrt(kTrials / 3.0)) << "the rounding leans one way";
}

TEST(CoarseSums, KeepTheGroupsThatHaveNotSeenARarePair) {
  std::array<float, 8> sums{};
  sums.fill(-0.25F);
  sums[3] = 1000.3F;
  coarsen(sums);
  EXPECT_EQ(std::ranges::count(sums, -0.25F), 7);
}

}  // namespace
}  // namespace mgmoments::samplers
