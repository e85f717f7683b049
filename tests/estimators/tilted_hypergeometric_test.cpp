#include "mgmoments/estimators/stubs/tilted_hypergeometric.hpp"

#include <gtest/gtest.h>

#include <array>

#include "mgmoments/estimators/exact.hpp"

namespace mgmoments::estimators {
namespace {

// The last law is wide enough to skip Newton's method.
TEST(TiltedHypergeometric, IsHypergeometricWhereItsCrowdingIsThatOfATable) {
  for (const auto& [d, e, all] :
       {std::array<Degree, 3>{1, 7, 20}, {30, 12, 100}, {40'000, 30'000, 100'000}}) {
    const GraphSpace space({d, all - d}, {e, all - e}, {Shape::kBipartite, Law::kStubs});
    const auto [a, b] = space.cell_of(0, 2);
    const Estimate truth = exact(space);
    const double mean = truth.moments.omega(a, b);
    const double sigma = truth.moments.sigma(a, b);
    const TiltedHypergeometric law(mean, 1 / (static_cast<double>(all - d - e + 1) + mean), d, e);
    EXPECT_NEAR(law.variance() / (sigma * sigma), 1, 1e-4);
    const Degree weight = std::min({d, e, static_cast<Degree>(mean + 4 * sigma)});
    EXPECT_NEAR(law.upper_tail(weight) / truth.law->upper_tail(a, b, weight), 1, 1e-4);
  }
}

}  // namespace
}  // namespace mgmoments::estimators
