#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "mgmoments/core/result.hpp"
#include "mgmoments/samplers/statistics/control_model.hpp"

namespace mgmoments::samplers {

/// What the tallies say of each pair of classes.
struct Summary {
  Moments moments;
  Moments standard_errors;
  ClassMatrix rhat;
  ClassMatrix effective_samples;
  Accuracy accuracy;    ///< infinite while an entry has never been seen
  double max_rhat = 1;  ///< over the entries that have varied enough to tell
};

enum class Detail {
  kOmega,       ///< omega, its errors, `accuracy` and `max_rhat`: what decides when to stop
  kEverything,  ///< the same bits for those, and the rest
};

/// Turns the tallies of all blocks into moments, with errors from the spread between chains.
class Summarizer {
 public:
  /// `problem` must outlive this. With `design.controls` off, the means are plain ones.
  Summarizer(const Problem& problem, const Design& design);

  Summary summarize(std::span<const Tally> tallies, std::uint64_t draws, Detail detail,
                    int threads) const;

 private:
  const Problem& problem_;
  HeavyCorner heavy_;
  std::optional<ControlModel> model_;
};

}  // namespace mgmoments::samplers
