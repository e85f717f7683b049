#include "mgmoments/runs/sample.hpp"

#include "mgmoments/runs/drive.hpp"
#include "mgmoments/runs/truth.hpp"

namespace mgmoments::runs {

void check_options(const GraphSpace& space, const SampleOptions& options,
                   const samplers::Registry& samplers) {
  const Setup accepted(space, options, samplers);
}

bool meets(const Result& result, const SampleOptions& options) {
  if (!result.sampling) return false;
  if (result.space.has_single_graph()) return true;
  if (options.draws) return result.sampling->streams.front().draws >= *options.draws;
  return result.converged && within(result.sampling->accuracy, options.accuracy);
}

Result sample(const Network& network, const SampleOptions& options,
              const samplers::Registry& samplers, const Monitor& monitor) {
  const Stopwatch started;
  SharedRun run(network, options, samplers, monitor);
  drive(run, started, monitor);
  return run.result();
}

}  // namespace mgmoments::runs
