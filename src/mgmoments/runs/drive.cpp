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
  const std::size_t cores = static_cast<std::size_t>(thread_count(run.options().threads)) *
                            static_cast<std::size_t>(run.ranks().size());
  if (cores > setup.block_count()) {
    monitor.note(
        fmt::format("{} chains keep only {} of {} cores busy; {} chains would use them all",
                    setup.chains, setup.block_count(), cores, cores * setup.tally.chains));
  }
}

}  // namespace

void drive(SharedRun& shared, const Stopwatch& started, const Monitor& monitor,
           const std::function<void()>& after_step) {
  constexpr double kLongRunSeconds = 10;
  const Run& run = shared.run();
  note_chain_count(run, monitor);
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
