#include "mgmoments/bench/profile/curve.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace mgmoments::bench {
namespace {

/// An error of 0.1 / sqrt(t) after t seconds of measuring, for t = 1, 4, 16.
std::vector<CurvePoint> root_curve(double warm_up) {
  std::vector<RunPoint> run;
  for (const double seconds : {1, 4, 16}) {
    const double error = 0.1 / std::sqrt(seconds);
    run.push_back({0, false, warm_up + seconds, 0, error, true, error});
  }
  return curve_of({run});
}

TEST(Curve, KeepsThePointsThatEveryRepeatReached) {
  const auto curve = curve_of({{{8, false, 1, 0, 0.3, true, 0}, {16, false, 2, 0, 0.2, true, 0}},
                               {{8, false, 5, 0, 0.1, false, 0}},
                               {{8, false, 2, 0, 0.2, true, 0}}});
  ASSERT_EQ(curve.size(), 1U);
  EXPECT_EQ(curve[0].cpu_seconds.min, 1);
  EXPECT_EQ(curve[0].cpu_seconds.median, 2);
  EXPECT_EQ(curve[0].cpu_seconds.max, 5);
  EXPECT_FALSE(curve[0].resolved);
}

TEST(TimeToBeat, IsInterpolatedOnTheCurve) {
  const TimeToBeat time = *time_to_beat(root_curve(0), 0, 0.1 / 3, true);
  EXPECT_NEAR(time.cpu_seconds, 9, 1e-9);
  EXPECT_EQ(time.kind, TimeToBeat::Kind::kMeasured);
  EXPECT_EQ(time_to_beat(root_curve(0), 0, 0.5, true)->cpu_seconds, 1);
}

TEST(TimeToBeat, IgnoresADipThatDoesNotLast) {
  auto curve = root_curve(0);
  curve[0].mean_error.median = 0.01;
  EXPECT_NEAR(time_to_beat(curve, 0, 0.1 / 3, true)->cpu_seconds, 9, 1e-9);
}

TEST(TimeToBeat, ScalesAllTheTimeOfARunStillWarmingUp) {
  auto curve = root_curve(0);
  curve.back().warming_up = true;
  EXPECT_NEAR(time_to_beat(curve, 16, 0.001, true)->cpu_seconds, 10'000, 1e-6);
  curve[2].mean_error = curve[1].mean_error;
  EXPECT_EQ(time_to_beat(curve, 16, 0.001, true)->kind, TimeToBeat::Kind::kAtLeast);
}

TEST(TimeToBeat, PaysWarmUpOnceWhenExtrapolated) {
  const TimeToBeat time = *time_to_beat(root_curve(7), 7, 0.001, true);
  EXPECT_NEAR(time.cpu_seconds, 7 + 10'000, 1e-6);
  EXPECT_EQ(time.kind, TimeToBeat::Kind::kExtrapolated);
}

TEST(TimeToBeat, IsOnlyBoundedWithoutAResolvedError) {
  EXPECT_EQ(time_to_beat(root_curve(0), 0, 0.04, false)->kind, TimeToBeat::Kind::kAtLeast);

  EXPECT_FALSE(time_to_beat(root_curve(0), 0, 0, true));
}

}  // namespace
}  // namespace mgmoments::bench
