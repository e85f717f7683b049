#include "mgmoments/runs/ensemble.hpp"

#include <fmt/format.h>

#include <numeric>
#include <optional>

#include "mgmoments/core/parallel.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/samplers/starts.hpp"

namespace mgmoments::runs {

using samplers::ProbeLog;
using samplers::Tally;

Ensemble::Ensemble(const Setup& setup, int threads, Ranks& ranks, samplers::StartingGraph start)
    : setup_(setup), threads_(threads), ranks_(ranks) {
  if (!start) {
    start = [&](std::uint64_t chain) {
      return samplers::dispersed_start(*setup.problem, setup.seed, chain);
    };
  }
  for (std::size_t block = 0; block < setup.block_count(); ++block) {
    if (owner(block) < ranks.rank()) ++first_block_;
    if (owner(block) == ranks.rank()) blocks_.emplace_back();
  }
  // Each thread takes the page faults of what it makes.
  for_own_blocks([&](std::size_t own) {
    blocks_[own] =
        setup.plan->make_block(setup.seed, (first_block_ + own) * setup.tally.chains, start);
  });
  if (blocks_.empty()) return;
  probes_.assign(blocks_.size(), {setup.problem->bands.size(), setup.tally.chains});
}

void Ensemble::make_tallies() {
  if (!tallies_.empty() || blocks_.empty()) return;
  if (!model_) model_.emplace(*setup_.problem, setup_.plan->design().measuring);
  std::vector<std::optional<Tally>> made(blocks_.size());
  for_own_blocks([&](std::size_t own) { made[own].emplace(setup_.tally, *model_); });
  for (std::optional<Tally>& tally : made) tallies_.push_back(std::move(*tally));
}

double Ensemble::advance(const Work& work) {
  if (work.measure) make_tallies();
  std::vector<double> move_shares(blocks_.size());
  for_own_blocks([&](std::size_t own) {
    samplers::Block& block = *blocks_[own];
    samplers::Probes probes(setup_.problem->bands, work.probe ? setup_.tally.chains : 0);
    const auto observe = [&] {
      if (work.probe) {
        std::ranges::fill(probes.values(), 0.0);
        block.probe(probes);
        probes_[own].add(probes.values());
      }
      if (!work.measure) return;
      Tally& tally = tallies_[own];
      block.measure(tally);
      for (std::size_t repeat = 0; repeat < model_->corner.repeats; ++repeat)
        block.repeat_corner(tally);
      tally.end_draw();
    };
    for (std::uint64_t draw = 1; draw < work.draws; ++draw) {
      block.advance();
      observe();
    }
    // Only the last draw is timed: the clock would slow a tiny graph's draws.
    const Stopwatch stopwatch;
    block.advance();
    const double moving = stopwatch.wall_seconds();
    observe();
    move_shares[own] = moving / std::max(stopwatch.wall_seconds(), 1e-9);
  });
  return std::accumulate(move_shares.begin(), move_shares.end(), 0.0) /
         static_cast<double>(std::max<std::size_t>(1, blocks_.size()));
}

void Ensemble::measure_in_place() {
  make_tallies();
  for_own_blocks([&](std::size_t own) { blocks_[own]->measure(tallies_[own]); });
}

void Ensemble::next_probe_window() {
  for_own_blocks([&](std::size_t own) { probes_[own].next_window(); });
}

std::span<const Tally> Ensemble::gather_tallies() {
  return gather<Tally>(tallies_, [&] { return Tally(setup_.tally, *model_); });
}

std::span<const ProbeLog> Ensemble::gather_probes() {
  return gather<ProbeLog>(probes_, [&] { return probes_.front(); });
}

void Ensemble::save(const StateVisitor& write, bool with_tallies) {
  visit_state(true, with_tallies, write);
}

void Ensemble::restore(const StateVisitor& read, bool with_tallies) {
  if (with_tallies) make_tallies();
  visit_state(false, with_tallies, read);
}

int Ensemble::owner(std::size_t block) const {
  return static_cast<int>(block * static_cast<std::size_t>(ranks_.size()) / setup_.block_count());
}

void Ensemble::for_own_blocks(const std::function<void(std::size_t)>& task) const {
  parallel_for(blocks_.size(), threads_, task);
}

template <typename Sums>
std::span<const Sums> Ensemble::gather(std::vector<Sums>& sums, const std::function<Sums()>& make) {
  if (!ranks_.leads()) {
    for (Sums& own : sums) {
      for (const auto bytes : own.bytes()) ranks_.transfer(bytes, ranks_.rank(), 0);
    }
    return {};
  }
  for (std::size_t block = blocks_.size(); block < setup_.block_count(); ++block) {
    if (sums.size() == block) sums.push_back(make());
    for (const auto bytes : sums[block].bytes()) ranks_.transfer(bytes, owner(block), 0);
  }
  return sums;
}

void Ensemble::visit_state(bool saving, bool with_tallies, const StateVisitor& visit) {
  std::vector<std::byte> relay;
  for (std::size_t block = 0; block < setup_.block_count(); ++block) {
    const int rank = owner(block);
    if (rank != ranks_.rank() && !ranks_.leads()) continue;
    // All blocks have arrays of the same sizes, so rank 0 relays the others' by its first block's.
    const std::size_t own = rank == ranks_.rank() ? block - first_block_ : 0;
    std::vector<std::span<std::byte>> arrays = blocks_[own]->state();
    std::ranges::copy(probes_[own].bytes(), std::back_inserter(arrays));
    if (with_tallies) std::ranges::copy(tallies_[own].bytes(), std::back_inserter(arrays));
    for (std::size_t index = 0; index < arrays.size(); ++index) {
      std::span<std::byte> bytes = arrays[index];
      if (rank != ranks_.rank()) {
        relay.resize(bytes.size());
        bytes = relay;
      }
      if (saving && rank != 0) ranks_.transfer(bytes, rank, 0);
      if (ranks_.leads()) visit(fmt::format("block{}/{}", block, index), bytes);
      if (!saving && rank != 0) ranks_.transfer(bytes, 0, rank);
    }
  }
}

}  // namespace mgmoments::runs
