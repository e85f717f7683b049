#include "mgmoments/estimators/registry.hpp"

#include <algorithm>
#include <iterator>

#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega0.hpp"
#include "mgmoments/estimators/omega1.hpp"
#include "mgmoments/estimators/omega2.hpp"

namespace mgmoments::estimators {

bool Estimator::supports(const Model& model) const {
  return std::ranges::find(models, model) != models.end();
}

Registry builtin_estimators() {
  const std::vector<Model> all(kModels.begin(), kModels.end());
  Registry estimators("estimator");
  estimators.add({.name = "omega0",
                  .description = "the usual formula, d_i d_j / sum(d)",
                  .compute = [](const GraphSpace& space) { return Estimate{omega0(space)}; },
                  .models = all,
                  .is_degree_product = true});
  estimators.add({"omega1", "independent entries that meet the degrees on average",
                  [](const GraphSpace& space, const Monitor& monitor) {
                    return Estimate{omega1(space, monitor)};
                  },
                  all});
  estimators.add({"omega2", "omega1 corrected for the degrees being exact", &omega2, all});
  estimators.add({.name = "exact",
                  .description = "by counting the graphs, for small inputs, or by a closed form",
                  .compute = &exact,
                  .models = all,
                  .is_exact = true});
  return estimators;
}

bool method_has(std::string_view method, bool Estimator::* flag, const Registry& estimators) {
  return estimators.contains(method) && estimators.at(method).*flag;
}

Estimate run_estimator(const GraphSpace& space, std::string_view name, const Registry& estimators,
                       const Monitor& monitor) {
  const Estimator& estimator = estimators.at(name);
  if (!estimator.supports(space.model())) {
    throw InputError("the estimator {} is not for the {}", name, space.model().words());
  }
  return estimator.compute(space, monitor);
}

}  // namespace mgmoments::estimators
