#pragma once

#include <cstdint>
#include <vector>

#include "mgmoments/core/random.hpp"

namespace mgmoments::samplers {

/// Draws among at most 65,536 items, roughly by weight, in one table look-up. Each holds at least
/// one ticket, and the tickets are the exact odds.
class Lottery {
 public:
  Lottery() = default;
  explicit Lottery(const std::vector<double>& weights);

  std::uint32_t draw(RandomStream& random) const { return table_[random.below(table_.size())]; }

  /// From the low 21 of `bits`, for schedules, where the odds need not be exact.
  std::uint32_t draw_roughly(std::uint64_t bits) const {
    return table_[(bits & 0x1FFFFF) * table_.size() >> 21];
  }

  std::uint32_t tickets(std::uint32_t item) const { return tickets_[item]; }

 private:
  std::vector<std::uint16_t> table_;
  std::vector<std::uint32_t> tickets_;
};

}  // namespace mgmoments::samplers
