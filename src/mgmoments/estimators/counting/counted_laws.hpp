#pragma once

#include <optional>
#include <vector>

#include "mgmoments/estimators/part_estimate.hpp"

namespace mgmoments::estimators {

/// For each cell of a part, which must outlive this, the graphs with each weight. Every moment is
/// then a sum of positive terms, and so keeps its relative accuracy.
class CountedLaws {
 public:
  explicit CountedLaws(const FreePart& part)
      : part_(part), laws_(part.pairs().table(std::vector<Count>())) {}

  /// A cell's counts need only be in proportion. Its classes may come in either order.
  void add(std::size_t a, std::size_t b, Degree weight, const Count& graphs) {
    std::vector<Count>& law = either_way(laws_, a, b);
    const auto index = static_cast<std::size_t>(weight);
    if (index >= law.size()) law.resize(index + 1);
    law[index] += graphs;
  }

  PartEstimate estimate(std::optional<Count> graphs) const;

 private:
  const FreePart& part_;
  PairTable<std::vector<Count>> laws_;
};

/// The tails of a part, from P(W >= 1), P(W >= 2), ... as far as they are positive.
TailFunction listed_tails(PairTable<std::vector<double>> tails);

}  // namespace mgmoments::estimators
