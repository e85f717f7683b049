#pragma once

#include <array>
#include <cstdint>

#include "mgmoments/core/result.hpp"
#include "mgmoments/samplers/statistics/summary.hpp"

namespace mgmoments::runs {

/// A run's record of its rounds. Trivially copyable, so it saves as bytes.
class History {
 public:
  std::uint64_t rounds() const { return rounds_; }
  const RoundRecord& last() const { return rows_[rounds_ - 1].record; }

  /// The first summary picks the entries to trace: the top hubs' and the least accurate.
  void add(const RoundRecord& record, const samplers::Summary& summary, const GraphSpace& space);

  /// Fills `history` and `traces`, on the input's classes.
  void report(const samplers::CellMap& cells, Sampling& sampling) const;

 private:
  static constexpr std::size_t kMostTraces = 4;
  /// Rounds grow by a quarter, so this many pass 2^64 draws.
  static constexpr std::size_t kMostRounds = 200;

  struct Row {
    RoundRecord record;
    std::array<double, kMostTraces> omega;
    std::array<double, kMostTraces> omega_se;
  };

  void choose_traces(const samplers::Summary& summary, const GraphSpace& space);

  std::uint64_t rounds_ = 0;
  std::uint64_t traces_ = 0;
  std::array<std::array<std::uint64_t, 2>, kMostTraces> traced_{};
  std::array<Row, kMostRounds> rows_{};
};

}  // namespace mgmoments::runs
