#include "mgmoments/estimators/solver/geometric_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/estimators/solver/hub_coordinates.hpp"

namespace mgmoments::estimators {
namespace {

constexpr double kResidualSought = 1e-13;
constexpr double kResidualAccepted = 1e-10;
constexpr double kStepTolerance = 1e-6;
constexpr std::size_t kMaxNewtonSteps = 200;
constexpr int kMaxRefinements = 6;
constexpr int kMaxHalvings = 40;
constexpr double kMaxGrowth = 8;

void require_degrees_met(const Misfit& misfit) {
  if (misfit.largest <= kResidualAccepted) return;
  throw std::runtime_error(fmt::format(
      "the solver stopped with a degree off by {:.1e}, above the {:.0e} that it promises",
      misfit.largest, kResidualAccepted));
}

// A mean is 1 / z, with z = exp(theta_i + theta_j) - 1. This is the z of a sum of exponents.
double compound(double z, double other) {
  return z + (1 + z) * other;
}

// The unknowns are means: of the hub with each class of the rest and, last, of the two largest
// nodes of the rest. They fix every other mean through sums of positive terms.
class NewtonFit {
 public:
  explicit NewtonFit(Classes classes)
      : split_(classes),
        second_(split_.rest.size() - 1),
        third_(split_.rest.back().size > 1 ? second_ : second_ - 1),
        means_(classes.size(), kNoPair) {}

  GeometricFit run() && {
    const Stopwatch stopwatch;
    move_to(starting_point());
    std::vector<SolverStep> steps{{misfit_.largest, stopwatch.wall_seconds()}};
    while (misfit_.largest > kResidualSought && steps.size() <= kMaxNewtonSteps && improve()) {
      steps.push_back({misfit_.largest, stopwatch.wall_seconds()});
    }
    require_degrees_met(misfit_);
    std::copy(unknowns_.begin(), unknowns_.end() - 1, &means_(split_.hub_class, 0));
    const double hub_x = std::sqrt(shift_factor_);
    std::vector<double> x(means_.side(), hub_x);
    for (std::size_t a = 0; a <= second_; ++a) x[a] = 1 / ((1 + 1 / unknowns_[a]) * hub_x);
    return {std::move(means_), std::move(x), std::move(steps)};
  }

 private:
  double degree(std::size_t a) const { return static_cast<double>(split_.rest[a].degree); }

  // Each edge at the hub, and each of the others, falls on its ends in proportion to degree.
  std::vector<double> starting_point() const {
    const double stubs = split_.hub_degree + 2 * split_.rest_edges;
    std::vector<double> unknowns;
    for (std::size_t a = 0; a <= second_; ++a) {
      unknowns.push_back(split_.hub_degree * degree(a) / stubs);
    }
    unknowns.push_back(2 * split_.rest_edges * (degree(second_) / stubs) *
                       (degree(third_) / stubs));
    return unknowns;
  }

  // Sets the means and their misfit. False outside the domain, where a mean is not positive.
  bool move_to(std::vector<double> unknowns) {
    unknowns_ = std::move(unknowns);
    std::vector<double> z(unknowns_.size());
    for (std::size_t a = 0; a < z.size(); ++a) z[a] = 1 / unknowns_[a];
    const double through_hub = compound(z[second_], z[third_]);
    const double shift = (z.back() - through_hub) / (1 + through_hub);
    shift_factor_ = (1 + z.back()) / (1 + through_hub);

    double least_z = z[0];
    for (std::size_t a = 0; a <= second_; ++a) {
      const double row_z = shift + shift_factor_ * z[a];
      const double row_factor = shift_factor_ * (1 + z[a]);
      const std::size_t end = split_.rest[a].size > 1 ? a + 1 : a;
      double* row = &means_(a, 0);
      for (std::size_t b = 0; b < end; ++b) row[b] = 1 / (row_z + row_factor * z[b]);
      if (end > 0) least_z = std::min(least_z, z[end - 1]);
      if (end > 0 && !(row_z + row_factor * least_z > 0)) return false;
    }
    misfit_ = Misfit(split_, means_, unknowns_);
    return true;
  }

  // The change of each unknown, as a fraction of it.
  std::vector<double> newton_direction() const {
    std::vector<double> change =
        DegreeCovariance(split_, means_, unknowns_).solve(misfit_.excess, kStepTolerance);
    change.back() += change[second_] + change[third_];
    for (std::size_t a = 0; a < change.size(); ++a) change[a] *= -(1 + unknowns_[a]);
    return change;
  }

  bool improve() {
    const std::vector<double> start = unknowns_;
    const std::vector<double> change = newton_direction();
    const double squares = misfit_.squares;
    const int halvings = misfit_.largest > kResidualAccepted / 10 ? kMaxHalvings : 1;
    double length = 1;
    for (int halving = 0; halving < halvings; ++halving, length /= 2) {
      std::vector<double> trial = start;
      for (std::size_t a = 0; a < trial.size(); ++a) {
        trial[a] *= std::clamp(1 + length * change[a], 1 / kMaxGrowth, kMaxGrowth);
      }
      if (move_to(std::move(trial)) && misfit_.squares < squares) return true;
    }
    move_to(start);
    return false;
  }

  HubSplit split_;
  std::size_t second_;  // the classes of the second and third largest nodes
  std::size_t third_;
  std::vector<double> unknowns_;
  double shift_factor_ = 1;  // exp(-2 theta_hub)
  ClassMatrix means_;
  Misfit misfit_;
};

}  // namespace

GeometricFit fit_geometric(Classes classes) {
  return NewtonFit(classes).run();
}

void meet_degrees(Classes classes, ClassMatrix& means) {
  const HubSplit split(classes);
  double* hub_row = &means(split.hub_class, 0);
  std::vector<double> with_hub(hub_row, hub_row + split.rest.size());
  Misfit misfit(split, means, with_hub);
  for (int step = 0; step < kMaxRefinements && misfit.largest > kResidualSought; ++step) {
    const std::vector<double> x =
        DegreeCovariance(split, means, with_hub).solve(misfit.excess, kStepTolerance);
    for_each_class_pair(split.rest, [&](std::size_t a, std::size_t b) {
      means(a, b) -= geometric_variance(means(a, b)) * (x[a] + x[b] + x.back());
    });
    for (std::size_t a = 0; a < with_hub.size(); ++a)
      with_hub[a] -= geometric_variance(with_hub[a]) * x[a];
    misfit = Misfit(split, means, with_hub);
  }
  require_degrees_met(misfit);
  std::ranges::copy(with_hub, hub_row);
}

}  // namespace mgmoments::estimators
