#include "mgmoments/runs/best_estimate.hpp"

#include <utility>

#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/core/version.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega2.hpp"

namespace mgmoments::runs {

estimators::NamedEstimate best_estimate(const GraphSpace& space, const Monitor& monitor) {
  if (auto counted = estimators::exact_if_cheap(space)) return {"exact", std::move(*counted)};
  return {"omega2", estimators::omega2(space, monitor)};
}

estimators::NamedEstimate named_estimate(const GraphSpace& space, std::string_view name,
                                         const estimators::Registry& estimators,
                                         const Monitor& monitor) {
  if (name == estimators::kAuto) return best_estimate(space, monitor);
  return {std::string(name), estimators::run_estimator(space, name, estimators, monitor)};
}

Result estimate(const Network& network, std::string_view name,
                const estimators::Registry& estimators, const Monitor& monitor) {
  const Stopwatch stopwatch;
  auto [method, found] = named_estimate(network.space, name, estimators, monitor);
  const double wall_seconds = stopwatch.wall_seconds();
  const double cpu_seconds = stopwatch.cpu_seconds();
  return {.labels = network.labels,
          .space = network.space,
          .provenance = network.provenance,
          .method = std::move(method),
          .moments = std::move(found.moments),
          .wall_seconds = wall_seconds,
          .cpu_seconds = cpu_seconds,
          .program_version = std::string(program_version()),
          .indicators = std::move(found.indicators),
          .notes = std::move(found.notes),
          .sampling = std::nullopt,
          .bounds = std::move(found.bounds)};
}

}  // namespace mgmoments::runs
