#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "mgmoments/runs/run.hpp"

namespace mgmoments::runs {

/// A Run as rank 0 sees it. Each call is first announced to the other ranks, which make it too, so
/// reading files, refusing input and all else stay the business of one ordinary process.
class SharedRun {
 public:
  /// `network` must outlive this.
  SharedRun(const Network& network, const SampleOptions& options,
            const samplers::Registry& samplers, const Monitor& monitor = {});
  ~SharedRun();
  SharedRun(const SharedRun&) = delete;
  SharedRun& operator=(const SharedRun&) = delete;

  const Run& run() const { return *run_; }

  void step(std::uint64_t limit = std::numeric_limits<std::uint64_t>::max());
  Result result();
  /// What the visitor throws is held back until the ranks are in step again.
  void save(const StateVisitor& write);
  void restore(const StateVisitor& read);

 private:
  Ranks alone_;
  Ranks& ranks_;
  std::optional<Run> run_;
};

/// What the ranks other than 0 do: take part in its SharedRuns until it calls dismiss().
void serve_runs(Ranks& ranks, const samplers::Registry& samplers);

void dismiss(Ranks& ranks);

}  // namespace mgmoments::runs
