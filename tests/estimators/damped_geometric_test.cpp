#include "mgmoments/estimators/correction/damped_geometric.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace mgmoments::estimators {
namespace {

TEST(DampedGeometric, AgreesWithSummingEveryTerm) {
  struct Shape {
    double slope;
    double curvature;
    Degree limit;
  };
  for (const auto [slope, curvature, limit] : {Shape{-18, 1, 1},
                                               {9, 1, 1},
                                               {-3, 0.1, 40},
                                               {6, 1, 5},
                                               {-0.002, 4e-4, 520},
                                               {-0.09, 1e-6, 3000},
                                               {0.4, 1e-4, 9000},
                                               {0.02, 1e-7, 5000},
                                               {1e-5, 1e-9, 4000}}) {
    SCOPED_TRACE(slope);
    std::vector<double> logs;
    for (Degree weight = 0; weight <= limit; ++weight) {
      const auto w = static_cast<double>(weight);
      logs.push_back(slope * w - curvature * w * w / 2);
    }
    const double top = std::ranges::max(logs);
    const auto sum = [&](Degree first, double centre, int power) {
      double total = 0;
      for (Degree w = first; w <= limit; ++w)
        total += std::exp(logs[static_cast<std::size_t>(w)] - top) *
                 std::pow(static_cast<double>(w) - centre, power);
      return total;
    };
    const double mass = sum(0, 0, 0);
    const double mean = sum(0, 0, 1) / mass;

    const DampedGeometric law(mean, curvature, limit);
    EXPECT_NEAR(law.variance() / (sum(0, mean, 2) / mass), 1, 1e-4);
    for (Degree weight = 0; weight <= limit; weight += 1 + limit / 7) {
      const double tail = std::log(sum(weight, 0, 0) / mass);
      if (tail < -700) continue;
      EXPECT_NEAR(law.log_upper_tail(weight), tail, 1e-5 * (1 - tail)) << weight;
    }
  }
}

// Near these means its sums change from every term to quadrature.
TEST(DampedGeometric, ReachesItsMeanWhereTheWayOfSummingChanges) {
  for (const auto& [centre, curvature] : {std::pair{10.339938467061181, 1.6928300558502777e-05},
                                          {10.403411448779625, 2.2011759253815475e-05}}) {
    for (int step = -100; step <= 100; ++step) {
      const double mean = centre + step * 1e-6;
      const DampedGeometric law(mean, curvature, 5000);
      if (step != 0) continue;
      double sum = 0;
      for (Degree weight = 1; weight < 400; ++weight) sum += std::exp(law.log_upper_tail(weight));
      EXPECT_NEAR(sum, mean, 2e-5);
    }
  }
}

TEST(DampedGeometric, IsANormalLawFarFromItsLimits) {
  const DampedGeometric law(5e8, 1e-12, kMaxDegree);
  EXPECT_NEAR(law.variance(), 1e12, 1e7);
  EXPECT_NEAR(law.log_upper_tail(520'000'000), std::log(std::erfc(20 / std::sqrt(2.0)) / 2), 1e-3);
}

}  // namespace
}  // namespace mgmoments::estimators
