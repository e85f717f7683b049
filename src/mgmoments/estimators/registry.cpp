#include "mgmoments/estimators/registry.hpp"

#include <utility>

#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/core/version.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega0.hpp"
#include "mgmoments/estimators/omega1.hpp"
#include "mgmoments/estimators/omega2.hpp"

namespace mgmoments::estimators {

Registry builtin_estimators() {
  Registry estimators("estimator");
  estimators.add({"omega0", "the usual formula, d_i d_j / sum(d)",
                  [](const GraphSpace& space) { return Estimate{omega0(space)}; }});
  estimators.add({"omega1", "independent geometric entries that meet the degrees on average",
                  omega1_estimate});
  estimators.add({"omega2", "omega1 corrected for the degrees being exact", omega2});
  estimators.add({"exact", "by counting the graphs, for small inputs", exact});
  return estimators;
}

NamedEstimate run_estimator(const GraphSpace& space, std::string_view name,
                            const Registry& estimators) {
  if (name == kAuto) {
    if (auto counted = exact_if_cheap(space)) return {"exact", std::move(*counted)};
    name = "omega2";
  }
  return {std::string(name), estimators.at(name).compute(space)};
}

Result estimate(const Network& network, std::string_view name, const Registry& estimators) {
  const Stopwatch stopwatch;
  auto [method, found] = run_estimator(network.space, name, estimators);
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
          .sampling = std::nullopt};
}

}  // namespace mgmoments::estimators
