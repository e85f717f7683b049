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
  if (!model_) {
    with_threads(threads_,
                 [&] { model_.emplace(*setup_.problem, setup_.plan->design().measuring); });
  }
  std::vector<std::optional<Tally>> made(blocks_.size() / setup_.blocks_per_tally);
  for_own_tallies([&](std::size_t own, Blocks) { made[own].emplace(setup_.tally, *model_); });
  for (std::optional<Tally>& tally : made) tallies_.push_back(std::move(*tally));
}

double Ensemble::advance(const Work& work) {
  if (work.measure) make_tallies();
  std::vector<double> move_shares(blocks_.size() / setup_.blocks_per_tally);
  for_own_tallies([&](std::size_t own, Blocks blocks) {
    const IndexedTask move = [&](std::size_t block) { blocks[block]->advance(); };
    std::vector<samplers::Probes> probes;
    while (work.probe && probes.size() < blocks.size()) {
      probes.emplace_back(setup_.problem->bands, setup_.tally.chains);
    }
    for (std::uint64_t draw = 1; draw < work.draws; ++draw) {
      share_out(blocks.size(), move);
      observe(work, own, probes);
    }
    // Only the last draw is timed: the clock would slow a tiny graph's draws.
    const Stopwatch stopwatch;
    share_out(blocks.size(), move);
    const double moving = stopwatch.wall_seconds();
    observe(work, own, probes);
    move_shares[own] = moving / std::max(stopwatch.wall_seconds(), 1e-9);
  });
  return std::accumulate(move_shares.begin(), move_shares.end(), 0.0) /
         static_cast<double>(std::max<std::size_t>(1, move_shares.size()));
}

void Ensemble::observe(const Work& work, std::size_t own_tally,
                       std::span<samplers::Probes> probes) {
  const std::size_t first = own_tally * setup_.blocks_per_tally;
  if (work.probe) {
    share_out(probes.size(), [&](std::size_t block) {
      std::ranges::fill(probes[block].values(), 0.0);
      blocks_[first + block]->probe(probes[block]);
      probes_[first + block].add(probes[block].values());
    });
  }
  if (!work.measure) return;
  Tally& tally = tallies_[own_tally];
  for (const auto& block : std::span(blocks_).subspan(first, setup_.blocks_per_tally)) {
    block->measure(tally);
    if (model_->corner.repeats > 0) block->repeat_corner(tally);
    tally.end_draw();
  }
}

void Ensemble::measure_in_place() {
  make_tallies();
  for_own_tallies([&](std::size_t own, Blocks blocks) {
    for (const auto& block : blocks) {
      block->measure(tallies_[own]);
      tallies_[own].end_draw();
    }
  });
}

void Ensemble::coarsen_tallies() {
  for_own_tallies([&](std::size_t own, Blocks) { tallies_[own].coarsen(); });
}

void Ensemble::next_probe_window() {
  for_own_blocks([&](std::size_t own) { probes_[own].next_window(); });
}

std::span<const Tally> Ensemble::gather_tallies() {
  return gather<Tally>(tallies_, setup_.blocks_per_tally,
                       [&] { return Tally(setup_.tally, *model_); });
}

std::span<const ProbeLog> Ensemble::gather_probes() {
  return gather<ProbeLog>(probes_, 1, [&] { return probes_.front(); });
}

void Ensemble::save(const StateVisitor& write, Tallies tallies) {
  visit_state(true, tallies, write);
}

void Ensemble::restore(const StateVisitor& read, Tallies tallies) {
  if (tallies != Tallies::kNone) make_tallies();
  visit_state(false, tallies, read);
}

int Ensemble::owner(std::size_t block) const {
  return static_cast<int>(block / setup_.blocks_per_tally *
                          static_cast<std::size_t>(ranks_.size()) / setup_.tally_count());
}

void Ensemble::for_own_blocks(const std::function<void(std::size_t)>& task) const {
  parallel_for(blocks_.size(), threads_, task);
}

void Ensemble::for_own_tallies(const std::function<void(std::size_t, Blocks)>& task) {
  const std::size_t blocks = setup_.blocks_per_tally;
  parallel_for(blocks_.size() / blocks, threads_,
               [&](std::size_t own) { task(own, Blocks(blocks_).subspan(own * blocks, blocks)); });
}

template <typename Sums>
std::span<const Sums> Ensemble::gather(std::vector<Sums>& sums, std::size_t blocks,
                                       const std::function<Sums()>& make) {
  if (!ranks_.leads()) {
    for (Sums& own : sums) {
      for (const auto bytes : own.bytes()) ranks_.transfer(bytes, ranks_.rank(), 0);
    }
    return {};
  }
  for (std::size_t index = blocks_.size() / blocks; index < setup_.block_count() / blocks;
       ++index) {
    if (sums.size() == index) sums.push_back(make());
    for (const auto bytes : sums[index].bytes()) ranks_.transfer(bytes, owner(index * blocks), 0);
  }
  return sums;
}

void Ensemble::visit_state(bool saving, Tallies tallies, const StateVisitor& visit) {
  std::vector<std::byte> relay;
  LargeVector<std::byte> packed;
  for (std::size_t block = 0; block < setup_.block_count(); ++block) {
    const int rank = owner(block);
    const bool is_own = rank == ranks_.rank();
    if (!is_own && !ranks_.leads()) continue;
    // All blocks have arrays of the same sizes, so rank 0 relays the others' by its first block's.
    const std::size_t own = is_own ? block - first_block_ : 0;
    std::vector<std::span<std::byte>> arrays = blocks_[own]->state();
    std::ranges::copy(probes_[own].bytes(), std::back_inserter(arrays));
    Tally* to_unpack = nullptr;
    if (tallies != Tallies::kNone && block % setup_.blocks_per_tally == 0) {
      Tally& tally = tallies_[own / setup_.blocks_per_tally];
      std::vector<std::span<std::byte>> sums = tally.bytes();
      if (tallies == Tallies::kCoarsened && tally.shape().coarsens()) {
        packed.resize(tally.packed_size());
        sums[0] = packed;
        if (is_own && saving) with_threads(threads_, [&] { tally.pack(packed); });
        if (is_own && !saving) to_unpack = &tally;
      }
      std::ranges::copy(sums, std::back_inserter(arrays));
    }
    for (std::size_t index = 0; index < arrays.size(); ++index) {
      std::span<std::byte> bytes = arrays[index];
      if (!is_own) {
        relay.resize(bytes.size());
        bytes = relay;
      }
      if (saving && rank != 0) ranks_.transfer(bytes, rank, 0);
      if (ranks_.leads()) visit(fmt::format("block{}/{}", block, index), bytes);
      if (!saving && rank != 0) ranks_.transfer(bytes, 0, rank);
    }
    if (to_unpack != nullptr) with_threads(threads_, [&] { to_unpack->unpack(packed); });
  }
}

}  // namespace mgmoments::runs
