#include "mgmoments/bench/report/data/result_tables.hpp"
#include "mgmoments/bench/report/data/thinning.hpp"
#include "mgmoments/core/error.hpp"

namespace mgmoments::bench::report {

FigureTables convergence_tables(const Result& truth) {
  FigureTable rounds{
      "rounds", {"round", "draws", "mean_se", "max_se", "max_rhat", "wall_seconds", "cpu_seconds"}};
  FigureTable rhat{"rhat", {"from", "to", "pairs", "share_at_least"}};
  FigureTable traces{"traces",
                     {"degree_a", "degree_b", "draws", "omega", "omega_se", "trace", "loop"}};
  if (!truth.sampling || truth.sampling->history.empty()) return {rounds, rhat, traces};

  const Sampling& sampling = *truth.sampling;
  for (const RoundRecord& round : sampling.history) {
    rounds.rows.push_back({rounds.rows.size() + 1, round.draws, round.accuracy.mean_error,
                           round.accuracy.max_error, round.max_rhat, round.wall_seconds,
                           round.cpu_seconds});
  }
  rhat.rows = tail_rows(sampling.rhat.cells(), pair_counts(truth.space).cells());
  if (sampling.history.back().draws == 0) return {rounds, rhat, traces};  // stopped in warm-up

  std::size_t number = 0;
  for (const Trace& trace : sampling.traces) {
    const std::size_t side = truth.space.pairs().layout().side;
    const bool turned = truth.space.model().is_undirected() && trace.class_a < trace.class_b;
    const std::size_t a = turned ? trace.class_b : trace.class_a;
    const std::size_t b = turned ? trace.class_a : trace.class_b;
    if (a >= side || b >= truth.space.class_count())
      throw InputError("a trace of the ground truth is of no cell");
    const auto [first, second] = cell_degrees(truth.space, a, b);
    ++number;
    for (std::size_t round = 0; round < trace.omega.size(); ++round) {
      traces.rows.push_back({first, second, sampling.history.at(round).draws, trace.omega[round],
                             trace.omega_se.at(round), number, is_loop_cell(truth.space, a)});
    }
  }
  return {rounds, rhat, traces};
}

}  // namespace mgmoments::bench::report
