#pragma once

#include "mgmoments/core/model.hpp"

namespace mgmoments {

/// The law that an entry would have if the degrees held only on average: geometric in a
/// uniform multigraph, Poisson under stub matching and Bernoulli in a simple graph. Given the
/// degrees, independent entries of it are the model.
class EntryLaw {
 public:
  explicit constexpr EntryLaw(const Model& model)
      : s_(model.is_simple()  ? -1
           : model.is_stubs() ? 0
                              : 1) {}

  /// How an edge changes the odds of another between the same nodes: +1, 0 or -1.
  constexpr double s() const { return s_; }

  /// For the product x_i x_j of the two nodes' fugacities, which is P(W = 1) / P(W = 0).
  constexpr double mean(double odds) const { return odds / (1 - s_ * odds); }
  constexpr double odds(double mean) const { return mean / (1 + s_ * mean); }

  /// P(W >= 1), with the same bits on every machine.
  constexpr double presence(double mean) const {
    return s_ < 0 ? mean : s_ > 0 ? odds(mean) : poisson_presence(mean);
  }

  /// The cumulants, from the mean: one, or an array of them.
  template <typename Means>
  constexpr Means variance(const Means& mean) const {
    return mean * (1.0 + s_ * mean);
  }
  template <typename Means>
  constexpr Means third_cumulant(const Means& mean) const {
    return variance(mean) * (1.0 + 2 * s_ * mean);
  }
  template <typename Means>
  constexpr Means fourth_cumulant(const Means& mean) const {
    return variance(mean) * (1.0 + 6 * s_ * variance(mean));
  }
  template <typename Means>
  constexpr Means fifth_cumulant(const Means& mean) const {
    return third_cumulant(mean) * (1.0 + 12 * s_ * variance(mean));
  }

 private:
  /// 1 - exp(-mean), from a series at a small fraction of the mean.
  static constexpr double poisson_presence(double mean) {
    if (mean > 40) return 1;
    int halvings = 0;
    for (; mean > 1.0 / 1024; mean /= 2) ++halvings;
    double chance = mean * (1 - mean / 2 * (1 - mean / 3 * (1 - mean / 4 * (1 - mean / 5))));
    for (; halvings > 0; --halvings) chance *= 2 - chance;
    return chance;
  }

  double s_;
};

}  // namespace mgmoments
