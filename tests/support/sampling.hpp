#pragma once

#include <hwy/targets.h>

#include <cmath>
#include <cstdint>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "mgmoments/estimators/omega1.hpp"
#include "mgmoments/samplers/registry.hpp"
#include "support/fixtures.hpp"

namespace mgmoments::test {

inline samplers::Problem problem_of(const GraphSpace& space) {
  GraphSpace sorted = samplers::rank_by_degree(space).sorted_degrees;
  ClassMatrix fitted = estimators::omega1(sorted).omega;
  return {std::move(sorted), std::move(fitted)};
}

/// A sampler, and a model that it claims.
struct Claim {
  std::string sampler;
  Model model;

  std::string name() const { return sampler + "_" + name_of(model); }
};

inline std::vector<Claim> claims_of(const samplers::Registry& registry) {
  std::vector<Claim> claims;
  for (const samplers::Sampler& sampler : registry.entries()) {
    for (const Model& model : sampler.models) claims.push_back({sampler.name, model});
  }
  return claims;
}

inline std::ostream& operator<<(std::ostream& stream, const Claim& claim) {
  return stream << claim.name();
}

/// Passed by chance once in a million (Wilson and Hilferty's approximation).
inline double chi_square_limit(double freedom) {
  constexpr double kOneInAMillion = 4.753;
  const double spread = 2 / (9 * freedom);
  return freedom * std::pow(1 - spread + kOneInAMillion * std::sqrt(spread), 3);
}

/// Runs the check once on each instruction set that this processor has.
template <typename Check>
void on_every_target(const Check& check) {
  hwy::SetSupportedTargetsForTest(0);
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left & -left);
    check(hwy::TargetName(left & -left));
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace mgmoments::test
