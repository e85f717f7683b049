#pragma once

#include <cstdint>
#include <span>

namespace mgmoments::analysis {

inline constexpr double kDefaultFalseDiscoveryRate = 0.05;

/// Throws InputError unless it lies between 0 and 1.
void check_false_discovery_rate(double rate);

/// Some tests that have one p-value.
struct EqualTests {
  double p = 1;
  std::uint64_t count = 0;
  double* q = nullptr;  ///< where their q-value goes
};

/// Benjamini and Hochberg's q-values among `tests` in all; those not listed have p = 1. Sorts.
void set_q_values(std::span<EqualTests> listed, std::uint64_t tests);

}  // namespace mgmoments::analysis
