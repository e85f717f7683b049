#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "mgmoments/runs/setup.hpp"
#include "mgmoments/samplers/statistics/mixing.hpp"

namespace mgmoments::runs {

/// Is shown each named array of a state in turn, to copy it out or to fill it.
using StateVisitor = std::function<void(std::string_view name, std::span<std::byte> bytes)>;

/// The chains of a Setup and their sums, spread over threads and ranks. Every rank makes each call.
class Ensemble {
 public:
  /// `setup` and `ranks` must outlive this. Without `start`, the chains start apart at random.
  Ensemble(const Setup& setup, int threads, Ranks& ranks, samplers::StartingGraph start = {});

  struct Work {
    std::uint64_t draws = 0;
    bool probe = false;
    bool measure = false;
  };
  /// Returns the share of the time that went on moves.
  double advance(const Work& work);

  /// Adds the present graphs to the tallies with no heavy corner, moving no chain.
  void measure_in_place();

  /// The tallies take no memory until something is measured, or after this.
  void drop_tallies() { tallies_.clear(); }
  /// See Tally::coarsen().
  void coarsen_tallies();
  void next_probe_window();

  /// Those of all blocks on rank 0, and none elsewhere.
  std::span<const samplers::Tally> gather_tallies();
  std::span<const samplers::ProbeLog> gather_probes();

  /// What a saved state holds of the tallies.
  enum class Tallies { kNone, kWhole, kCoarsened };
  /// The visitor is called on rank 0 alone.
  void save(const StateVisitor& write, Tallies tallies);
  void restore(const StateVisitor& read, Tallies tallies);

  Ranks& ranks() const { return ranks_; }

  /// One of this rank's blocks.
  samplers::Block& block(std::size_t index) { return *blocks_[index - first_block_]; }

 private:
  using Blocks = std::span<const std::unique_ptr<samplers::Block>>;

  /// The rank of a block, and of all that share its tally.
  int owner(std::size_t block) const;
  /// Runs the task on this rank's blocks, by their place among them.
  void for_own_blocks(const std::function<void(std::size_t)>& task) const;
  /// Likewise for its tallies, with the blocks of each.
  void for_own_tallies(const std::function<void(std::size_t, Blocks)>& task);
  /// Adds the present graphs of a tally's blocks to their probes, or to it, or to both.
  void observe(const Work& work, std::size_t own_tally, std::span<samplers::Probes> probes);
  /// Each of `sums` is that of `blocks` blocks.
  template <typename Sums>
  std::span<const Sums> gather(std::vector<Sums>& sums, std::size_t blocks,
                               const std::function<Sums()>& make);
  void make_tallies();
  void visit_state(bool saving, Tallies tallies, const StateVisitor& visit);

  const Setup& setup_;
  int threads_;
  Ranks& ranks_;
  std::size_t first_block_ = 0;
  std::vector<std::unique_ptr<samplers::Block>> blocks_;
  std::optional<samplers::ControlModel> model_;
  /// This rank's, followed on rank 0 by copies of the others'.
  std::vector<samplers::Tally> tallies_;
  std::vector<samplers::ProbeLog> probes_;
};

}  // namespace mgmoments::runs
