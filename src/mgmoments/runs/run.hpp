#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/runs/ensemble.hpp"
#include "mgmoments/runs/history.hpp"
#include "mgmoments/runs/warm_up.hpp"

namespace mgmoments::runs {

/// One ground truth in the making: a warm-up, then rounds that grow until the accuracy is reached.
///
/// Its moments depend on the Setup and on the number of draws, and on nothing else: not on threads,
/// ranks, vector width, the accuracy asked for, or where steps, saves and restores fell.
/// With several ranks, all make each call that is not const.
class Run {
 public:
  /// `network` must outlive this. Without `start`, the chains start apart at random. The monitor
  /// only hears of progress.
  Run(const Network& network, SampleOptions options, const samplers::Registry& samplers,
      const samplers::StartingGraph& start = {}, const Monitor& monitor = {});
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() = default;

  const Setup& setup() const { return setup_; }
  const SampleOptions& options() const { return options_; }
  Ranks& ranks() const { return ranks_; }

  bool warming_up() const { return setup_.has_chains() && !position_.warm_up.done(); }
  /// Whether the options' accuracy, or number of draws, has been reached.
  bool finished() const;
  /// Of each chain, warm-up included.
  std::uint64_t total_draws() const { return position_.warm_up.draws() + position_.draws; }
  std::uint64_t rounds() const { return position_.rounds; }
  /// In draws, of the slowest probe, once warmed up.
  double autocorrelation_time() const { return position_.warm_up.autocorrelation_time(); }

  /// Works for about a tenth of a second: at least one draw, and at most to the end of a round or
  /// until total_draws() is `limit`, which must lie ahead.
  void step(std::uint64_t limit = std::numeric_limits<std::uint64_t>::max());

  /// On rank 0.
  Progress progress() const;

  /// What has been reached, at any step, without changing what follows. Ranks other than 0 get
  /// only `method` and `converged`.
  Result result();

  /// The visitor is called on rank 0 alone. To restore, the Setup must be the one that was saved.
  void save(const StateVisitor& write);
  void restore(const StateVisitor& read);

  /// For drawing graphs, once warmed up.
  Ensemble& ensemble() { return ensemble_; }

 private:
  /// What all ranks share. Rank 0 moves it on, at the end of each window or round.
  struct Position {
    WarmUp warm_up;
    std::uint64_t draws = 0;
    std::uint64_t rounds = 0;
    std::uint64_t round_end = 0;  ///< in `draws`
    RoundRecord latest;
  };

  /// Since the run was first started.
  struct Spent {
    double wall_seconds = 0;
    double cpu_seconds = 0;
    PhaseSeconds phases;
  };

  std::uint64_t choose_step(std::uint64_t limit);
  void warm_up(std::uint64_t draws);
  void end_round();
  /// Those in the tallies.
  std::uint64_t measured_draws() const;
  Ensemble::Tallies saved_tallies() const;
  /// On rank 0, and empty elsewhere.
  samplers::Summary summarize(samplers::Detail detail);
  RoundRecord record_of(const samplers::Summary& summary) const;
  /// Adds the time since `stopwatch` started, and returns its CPU seconds on all ranks.
  double charge(const Stopwatch& stopwatch);

  Stopwatch since_construction_;
  const Network& network_;
  SampleOptions options_;
  Ranks alone_;
  Ranks& ranks_;
  Setup setup_;
  Ensemble ensemble_;
  Position position_;
  History history_;
  Spent spent_;
  double seconds_per_draw_ = 0;
};

}  // namespace mgmoments::runs
