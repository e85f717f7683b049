#include "mgmoments/runs/ensemble.hpp"

#include <fmt/format.h>

#include <numeric>
#include <optional>

#include "mgmoments/core/parallel.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/samplers/measure_edges.hpp"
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
  std::vector<std::optional<Tally>> made(blocks_.size());
  for_own_blocks([&](std::size_t own) {
    blocks_[own] =
        setup.plan->make_block(setup.seed, (first_block_ + own) * setup.tally.chains, start);
    made[own].emplace(setup.tally);
  });
  for (std::optional<Tally>& tally : made) {
    tallies_.push_back(std::move(*tally));
    probes_.emplace_back(setup.problem->bands.size(), setup.tally.chains);
  }
}

double Ensemble::advance(const Work& work) {
  std::vector<double> move_shares(blocks_.size());
  for_own_blocks([&](std::size_t own) {
    samplers::Block& block = *blocks_[own];
    Tally bands({.parts = setup_.problem->bands.size(), .chains = setup_.tally.chains});
    const auto observe = [&] {
      if (work.probe) {
        bands.clear();
        block.probe(bands);
        probes_[own].add(bands);
      }
      if (work.measure) block.measure(tallies_[own]);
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
  const auto add_sums =
      setup_.tally.controls ? samplers::add_controlled_sums : samplers::add_plain_sums;
  for_own_blocks([&](std::size_t own) {
    for (std::size_t chain = 0; chain < setup_.tally.chains; ++chain) {
      add_sums(blocks_[own]->edges(chain), setup_.problem->classes, chain, tallies_[own]);
    }
  });
}

void Ensemble::clear_tallies() {
  for_own_blocks([&](std::size_t own) { tallies_[own].clear(); });
}

void Ensemble::next_probe_window() {
  for_own_blocks([&](std::size_t own) { probes_[own].next_window(); });
}

std::span<const Tally> Ensemble::gather_tallies() {
  return gather<Tally>(tallies_, [&] { return Tally(setup_.tally); });
}

std::span<const ProbeLog> Ensemble::gather_probes() {
  return gather<ProbeLog>(probes_, [&] { return probes_.front(); });
}

void Ensemble::save(const StateVisitor& write) {
  visit_state(true, write);
}

void Ensemble::restore(const StateVisitor& read) {
  visit_state(false, read);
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
    for (Sums& own : sums) ranks_.transfer(own.bytes(), ranks_.rank(), 0);
    return {};
  }
  for (std::size_t block = blocks_.size(); block < setup_.block_count(); ++block) {
    if (sums.size() == block) sums.push_back(make());
    ranks_.transfer(sums[block].bytes(), owner(block), 0);
  }
  return sums;
}

void Ensemble::visit_state(bool saving, const StateVisitor& visit) {
  std::vector<std::byte> relay;
  for (std::size_t block = 0; block < setup_.block_count(); ++block) {
    const int rank = owner(block);
    if (rank != ranks_.rank() && !ranks_.leads()) continue;
    // All blocks have arrays of the same sizes, so rank 0 relays the others' by its first block's.
    const std::size_t own = rank == ranks_.rank() ? block - first_block_ : 0;
    std::vector<std::span<std::byte>> arrays{tallies_[own].bytes(), probes_[own].bytes()};
    std::ranges::copy(blocks_[own]->state(), std::back_inserter(arrays));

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
