#include "mgmoments/runs/drive.hpp"

#include <fmt/format.h>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments::runs {
namespace {

void note_chain_count(const Run& run, const Monitor& monitor) {
  const Setup& setup = run.setup();
  const auto& asked = run.options().chains;
  if (setup.has_chains() && asked && *asked != setup.chains) {
    monitor.note(fmt::format("running {} chains: error bars need {}, and {} runs them {} at a time",
                             setup.chains, kLeastChains, setup.sampler, setup.tally.chains));
  }
}

void note_idle_cores(const Run& run, const Monitor& monitor) {
  const Setup& setup = run.setup();
  const auto ranks = static_cast<std::size_t>(run.ranks().size());
  const std::size_t cores = static_cast<std::size_t>(thread_count(run.options().threads)) * ranks;
  const std::size_t per_block = setup.plan->design().threads_per_block;
  if (ranks > setup.tally_count()) {
    monitor.note(fmt::format(
        "only {} of {} ranks have chains; fewer ranks with more threads each would use more cores",
        setup.tally_count(), ranks));
  } else if (cores > setup.block_count() * per_block) {
    monitor.note(
        fmt::format("{} chains keep only about {} of {} cores busy; {} chains would use more",
                    setup.chains, setup.block_count() * per_block, cores,
                    (cores + per_block - 1) / per_block * setup.tally.chains));
  }
}

/// The first seconds of such a run pass before anything is drawn.
void note_large_run(const Setup& setup, const Monitor& monitor) {
  if (!setup.has_chains()) return;
  if (const double bytes = setup.graph_bytes() + setup.tally_bytes(); bytes > 1e9) {
    monitor.note(fmt::format("warming up {} chains of {}, whose graphs and sums take {:.1f} GB",
                             setup.chains, setup.sampler, bytes / 1e9));
  }
}

}  // namespace

void drive(SharedRun& shared, const Stopwatch& started, const Monitor& monitor,
           const std::function<void()>& after_step) {
  constexpr double kLongRunSeconds = 10;
  const Run& run = shared.run();
  note_chain_count(run, monitor);
  note_large_run(run.setup(), monitor);
  bool is_long = false;
  while (!run.finished()) {
    monitor.progress(run.progress());
    const auto& limit = run.options().time_limit;
    if (monitor.stop_requested() || (limit && started.wall_seconds() >= *limit)) return;
    if (!is_long && started.wall_seconds() > kLongRunSeconds) {
      is_long = true;
      note_idle_cores(run, monitor);
    }
    shared.step();
    if (after_step) after_step();
  }
}

}  // namespace mgmoments::runs
