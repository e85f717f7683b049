#include "mgmoments/estimators/omega1.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <utility>

#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega2.hpp"
#include "mgmoments/estimators/reduction.hpp"

namespace mgmoments::estimators {
namespace {

// A geometric tail is too high far out, but too low near the mean and wherever the mean is. To
// serve as a p-value it is never let below omega2's, which is fitted on first use.
class GeometricTails {
 public:
  GeometricTails(GraphSpace space, ClassMatrix means)
      : degrees_(std::move(space)), means_(std::move(means)) {}

  double upper_tail(std::size_t a, std::size_t b, Degree weight) {
    if (weight <= 0) return 1;
    std::call_once(fitted_, [this] { floor_ = *omega2(degrees_).law; });
    return std::max(std::exp(-static_cast<double>(weight) * std::log1p(1 / means_(a, b))),
                    floor_.upper_tail(a, b, weight));
  }

 private:
  GraphSpace degrees_;
  ClassMatrix means_;
  std::once_flag fitted_;
  EntryTails floor_;
};

}  // namespace

Moments omega1(const GraphSpace& space) {
  if (space.has_single_graph()) {
    return Reduction(space, Reduction::Remove::kForcedEdgesToo).restore(Moments{});
  }
  const Reduction reduction(space, Reduction::Remove::kIsolatedNodes);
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
  moments.beta.resize(space.class_count() - classes.size());
  for (const double x : fit.x) moments.beta.push_back(x * x_sum);
  return moments;
}

std::vector<SolverStep> omega1_steps(const GraphSpace& space) {
  if (space.has_single_graph()) return {};
  return fit_geometric(Reduction(space, Reduction::Remove::kIsolatedNodes).classes()).steps;
}

Estimate omega1_estimate(const GraphSpace& space) {
  Estimate estimate{omega1(space)};
  if (space.has_single_graph()) {
    estimate.law = exact(space).law;
    return estimate;
  }
  const auto tails = std::make_shared<GeometricTails>(space, estimate.moments.omega);
  estimate.law = {"geometric", false, [tails](std::size_t a, std::size_t b, Degree weight) {
                    return tails->upper_tail(a, b, weight);
                  }};
  return estimate;
}

}  // namespace mgmoments::estimators
