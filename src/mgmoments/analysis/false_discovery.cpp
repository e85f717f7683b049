#include "mgmoments/analysis/false_discovery.hpp"

#include <algorithm>
#include <cmath>

#include "mgmoments/core/error.hpp"

namespace mgmoments::analysis {

void check_false_discovery_rate(double rate) {
  if (std::isnan(rate) || rate <= 0 || rate >= 1) {
    throw InputError("the false discovery rate must lie between 0 and 1: got {}", rate);
  }
}

void set_q_values(std::span<EqualTests> listed, std::uint64_t tests) {
  std::ranges::sort(listed, std::ranges::greater{}, &EqualTests::p);
  std::uint64_t rank = 0;
  for (const EqualTests& equal : listed) rank += equal.count;
  double q = 1;
  for (const EqualTests& equal : listed) {
    q = std::min(q, equal.p * static_cast<double>(tests) / static_cast<double>(rank));
    *equal.q = q;
    rank -= equal.count;
  }
}

}  // namespace mgmoments::analysis
