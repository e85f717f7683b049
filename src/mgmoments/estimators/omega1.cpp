#include "mgmoments/estimators/omega1.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/reduction.hpp"

namespace mgmoments::estimators {

Moments omega1(const DegreeSequence& degrees) {
  if (degrees.has_single_graph()) {
    return Reduction(degrees, Reduction::Remove::kForcedEdgesToo).restore(Moments{});
  }
  const Reduction reduction(degrees, Reduction::Remove::kIsolatedNodes);
  const Classes classes = reduction.classes();
  GeometricFit fit = fit_geometric(classes);
  const auto of_means = [&](auto function) {
    return tabulate(classes,
                    [&](std::size_t a, std::size_t b) { return function(fit.means(a, b)); });
  };
  Moments moments;
  moments.chi = of_means([](double mean) { return mean / (1 + mean); });
  moments.sigma = of_means([](double mean) { return std::sqrt(mean * (1 + mean)); });
  moments.omega = std::move(fit.means);
  moments = reduction.restore(std::move(moments));

  double x_sum = 0;
  for (std::size_t a = 0; a < classes.size(); ++a) {
    x_sum += static_cast<double>(classes[a].size) * fit.x[a];
  }
  moments.beta.resize(degrees.class_count() - classes.size());
  for (const double x : fit.x) moments.beta.push_back(x * x_sum);
  return moments;
}

std::vector<SolverStep> omega1_steps(const DegreeSequence& degrees) {
  if (degrees.has_single_graph()) return {};
  return fit_geometric(Reduction(degrees, Reduction::Remove::kIsolatedNodes).classes()).steps;
}

Estimate omega1_estimate(const DegreeSequence& degrees) {
  if (degrees.has_single_graph()) return exact(degrees);
  Estimate estimate{omega1(degrees)};
  estimate.law = {"geometric", false,
                  [means = std::make_shared<const ClassMatrix>(estimate.moments.omega)](
                      std::size_t a, std::size_t b, Degree weight) {
                    if (weight <= 0) return 1.0;
                    return std::max(
                        std::exp(-static_cast<double>(weight) * std::log1p(1 / (*means)(a, b))),
                        std::numeric_limits<double>::min());
                  }};
  return estimate;
}

}  // namespace mgmoments::estimators
