#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mgmoments/estimators/class_pairs.hpp"

namespace mgmoments::estimators {

/// Numbers the sorted degree sequences that lie under a given one, node by node, without gaps.
class SequenceRanks {
 public:
  /// Nothing if there are more than `limit`, at most 2^62. Needs memory for the sum of the degrees.
  static std::optional<SequenceRanks> under(Classes top, std::uint64_t limit);

  std::uint64_t rank(Classes sequence) const {
    std::uint64_t rank = 0;
    std::size_t position = 0;
    for (std::size_t a = sequence.size(); a-- > 0;) {
      const std::uint64_t* sums = &sums_[starts_[static_cast<std::size_t>(sequence[a].degree)]];
      rank += sums[position] - sums[position + sequence[a].size];
      position += sequence[a].size;
    }
    return rank;
  }

 private:
  // A node of degree v at position p, from the largest, adds the number of ways to fill the
  // positions from p on with degrees below v. sums_[starts_[v] + p] sums that over p and beyond.
  std::vector<std::size_t> starts_;
  std::vector<std::uint64_t> sums_;
};

}  // namespace mgmoments::estimators
