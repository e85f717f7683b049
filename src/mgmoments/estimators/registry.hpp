#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mgmoments/core/registry.hpp"
#include "mgmoments/estimators/estimate.hpp"

namespace mgmoments::estimators {

/// A pure function of a GraphSpace, or of its DegreeSequence. One that takes long can take a
/// Monitor too, and pass it to report(). Throws TooLarge for an input beyond its reach.
class Compute {
 public:
  template <std::invocable<const GraphSpace&, const Monitor&> Function>
    requires(!std::same_as<Function, Compute>)
  Compute(Function function) : function_(std::move(function)) {}

  template <std::invocable<const GraphSpace&> Function>
    requires(!std::invocable<Function, const GraphSpace&, const Monitor&>)
  Compute(Function function)
      : function_([quick = std::move(function)](const GraphSpace& space, const Monitor&) mutable {
          return quick(space);
        }) {}

  Estimate operator()(const GraphSpace& space, const Monitor& monitor = {}) const {
    return function_(space, monitor);
  }

 private:
  std::function<Estimate(const GraphSpace&, const Monitor&)> function_;
};

struct Estimator {
  std::string name;
  std::string description;
  Compute compute;
  std::vector<Model> models = {kMultigraphs};  ///< those that it is for
  bool is_exact = false;                       ///< so that its result can serve as a ground truth
  /// Whether omega is d_i d_j / sum(d), which modularity extends to i = j.
  bool is_degree_product = false;

  bool supports(const Model& model) const;
};

using Registry = mgmoments::Registry<Estimator>;

/// omega0, omega1, omega2 and exact.
Registry builtin_estimators();

/// Whether the `method` of a result is an estimator that has the flag, such as
/// &Estimator::is_exact.
bool method_has(std::string_view method, bool Estimator::* flag,
                const Registry& estimators = builtin_estimators());

/// The name under which runs::best_estimate() is asked for.
inline constexpr std::string_view kAuto = "auto";

struct NamedEstimate {
  std::string method;  ///< what made it: never kAuto
  Estimate estimate;
};

/// Throws InputError if there is no such estimator, or it is not for the space's model.
Estimate run_estimator(const GraphSpace& space, std::string_view name, const Registry& estimators,
                       const Monitor& monitor = {});

}  // namespace mgmoments::estimators
