#include "mgmoments/runs/warm_up.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mgmoments::runs {

void WarmUp::advance(Ensemble& ensemble, std::uint64_t draws, bool measure) {
  // The probes are judged on the last ProbeLog::kWindows windows, about half of the warm-up.
  constexpr std::uint64_t kUnjudgedWindows = 2;
  ensemble.advance({.draws = draws, .probe = windows_ >= kUnjudgedWindows, .measure = measure});
  draws_ += draws;
  if (draws_ < window_end_) return;

  if (++windows_ >= kUnjudgedWindows + samplers::ProbeLog::kWindows) {
    if (const auto probes = ensemble.gather_probes(); ensemble.ranks().leads()) {
      const samplers::Mixing mixing = samplers::judge_mixing(probes);
      done_ = mixing.mixed ? 1 : 0;
      autocorrelation_time_ = mixing.autocorrelation_time;
      max_rhat_ = mixing.max_rhat;
    }
    ensemble.ranks().broadcast(samplers::bytes_of_value(*this));
  }
  ensemble.next_probe_window();
  window_end_ += std::max<std::uint64_t>(2, draws_ / 5);
}

Progress WarmUp::progress() const {
  std::string detail = fmt::format("{} draws", draws_);
  if (max_rhat_ > 0) detail += fmt::format(", R-hat {:.2f}", max_rhat_);
  return {"warm-up", std::move(detail), {}, {}};
}

}  // namespace mgmoments::runs
