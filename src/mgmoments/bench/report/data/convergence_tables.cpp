#include <algorithm>

#include "mgmoments/bench/report/data/result_tables.hpp"
#include "mgmoments/bench/report/data/thinning.hpp"

namespace mgmoments::bench::report {

FigureTables convergence_tables(const Result& truth) {
  FigureTable rounds{
      "rounds", {"round", "draws", "mean_se", "max_se", "max_rhat", "wall_seconds", "cpu_seconds"}};
  FigureTable rhat{"rhat", {"from", "to", "pairs", "share_at_least"}};
  FigureTable traces{"traces", {"degree_a", "degree_b", "draws", "omega", "omega_se"}};
  if (!truth.sampling || truth.sampling->history.empty()) return {rounds, rhat, traces};

  const Sampling& sampling = *truth.sampling;
  for (const RoundRecord& round : sampling.history) {
    rounds.rows.push_back({rounds.rows.size() + 1, round.draws, round.accuracy.mean_error,
                           round.accuracy.max_error, round.max_rhat, round.wall_seconds,
                           round.cpu_seconds});
  }
  rhat.rows = tail_rows(sampling.rhat.cells(), pair_counts(truth.space).cells());
  if (sampling.history.back().draws == 0) return {rounds, rhat, traces};  // stopped in warm-up

  const auto& classes = truth.space.classes();
  for (const Trace& trace : sampling.traces) {
    const auto [low, high] = std::minmax(trace.class_a, trace.class_b);
    for (std::size_t round = 0; round < trace.omega.size(); ++round) {
      traces.rows.push_back({classes.at(low).degree, classes.at(high).degree,
                             sampling.history.at(round).draws, trace.omega[round],
                             trace.omega_se.at(round)});
    }
  }
  return {rounds, rhat, traces};
}

}  // namespace mgmoments::bench::report
