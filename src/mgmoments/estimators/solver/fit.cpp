#include "mgmoments/estimators/solver/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/estimators/solver/hub_coordinates.hpp"
#include "mgmoments/estimators/solver/unknowns.hpp"

namespace mgmoments::estimators {
namespace {

constexpr double kResidualSought = 1e-13;
constexpr double kResidualAccepted = 1e-10;
constexpr double kStepTolerance = 1e-6;
constexpr std::size_t kMaxNewtonSteps = 200;
// From this many cells on, each pass over a table counts.
constexpr std::size_t kLargeTable = 1 << 22;
constexpr int kMaxHalvings = 40;

bool meets_degrees(const std::vector<SolverStep>& steps) {
  return steps.back().residual <= kResidualAccepted;
}

void require_degrees_met(const std::vector<SolverStep>& steps) {
  if (meets_degrees(steps)) return;
  throw std::runtime_error(fmt::format(
      "the solver stopped with a degree off by {:.1e}, above the {:.0e} that it promises",
      steps.back().residual, kResidualAccepted));
}

// Newton's method, halving each step until it is an improvement.
class NewtonSolver {
 public:
  NewtonSolver(const HubSplit& split, Unknowns& unknowns, ClassMatrix& means)
      : split_(split), unknowns_(unknowns), means_(means), with_hub_(split.rest.size()) {
    if (split.ends_with_hub > 0)
      std::copy_n(&means(split.hub_class, 0), with_hub_.size(), with_hub_.begin());
  }

  std::vector<SolverStep> run(double sought, const Monitor& monitor) {
    const Stopwatch stopwatch;
    move(std::vector<double>(split_.rest.size() + 1), 0);
    std::vector<SolverStep> steps{{misfit_.largest, stopwatch.wall_seconds()}};
    while (misfit_.largest > sought && steps.size() <= kMaxNewtonSteps) {
      report(monitor, "fitting", fmt::format("degrees met to {:.0e}", misfit_.largest));
      if (!improve(step_tolerance(sought))) break;
      steps.push_back({misfit_.largest, stopwatch.wall_seconds()});
    }
    if (split_.ends_with_hub > 0) std::ranges::copy(with_hub_, &means_(split_.hub_class, 0));
    return steps;
  }

 private:
  bool move(const std::vector<double>& step, double length) {
    if (!unknowns_.try_step(step, length, means_, with_hub_)) return false;
    misfit_ = Misfit(split_, means_, with_hub_);
    return true;
  }

  // On a large table, a step is solved no further than Newton's method can use.
  double step_tolerance(double sought) const {
    if (!split_.part.has_sides() || means_.cells().size() < kLargeTable) return kStepTolerance;
    return std::clamp(std::max(misfit_.largest, sought / misfit_.largest) / 100, kStepTolerance,
                      0.01);
  }

  bool improve(double tolerance) {
    const std::vector<double> step =
        DegreeCovariance(split_, means_, with_hub_).solve(misfit_.excess, tolerance);
    const double squares = misfit_.squares;
    const bool far = misfit_.largest > kResidualAccepted / 10;
    // The fit minimises a convex function, whose gradient is the excess.
    const auto still_descends = [&] {
      return far && unknowns_.steps_are_straight() &&
             std::inner_product(step.begin(), step.end(), misfit_.excess.begin(), 0.0) > 0;
    };
    double length = 1;
    for (int halving = 0; halving < (far ? kMaxHalvings : 1); ++halving, length /= 2) {
      if (move(step, length) && (misfit_.squares < squares || still_descends())) {
        unknowns_.keep_step();
        return true;
      }
    }
    move(std::vector<double>(step.size()), 0);
    return false;
  }

  const HubSplit& split_;
  Unknowns& unknowns_;
  ClassMatrix& means_;
  std::vector<double> with_hub_;
  Misfit misfit_;
};

template <typename Form>
Fit fit_in_form(const FreePart& part, const Monitor& monitor) {
  const HubSplit split(part);
  Form unknowns(split);
  Fit fit{part.pairs().table(kNoPair), {}, {}};
  fit.steps = NewtonSolver(split, unknowns, fit.means).run(kResidualSought, monitor);
  require_degrees_met(fit.steps);
  fit.x = unknowns.x();
  return fit;
}

std::vector<SolverStep> scale_to_meet(const HubSplit& split, ClassMatrix& means,
                                      double sought = kResidualAccepted / 2,
                                      const Monitor& monitor = {}) {
  ScaledMeans unknowns(split);
  return NewtonSolver(split, unknowns, means).run(sought, monitor);
}

}  // namespace

Fit fit_entries(const FreePart& part, const Monitor& monitor) {
  if (part.model.law != Law::kMultigraph) return fit_in_form<Fugacities>(part, monitor);
  if (part.model == kMultigraphs) return fit_in_form<HubMeans>(part, monitor);
  Fit fit{geometric_start(part), {}, {}};
  fit.steps = scale_to_meet(HubSplit(part), fit.means, kResidualSought, monitor);
  require_degrees_met(fit.steps);
  return fit;
}

Moments independent_moments(const Model& model, ClassMatrix means) {
  const EntryLaw law(model);
  Moments moments{{}, means, means, {}};
  if (!model.is_simple()) {
    for (double& cell : moments.chi.cells()) cell = std::isnan(cell) ? cell : law.presence(cell);
  }
  for (double& cell : moments.sigma.cells()) cell = std::sqrt(law.variance(cell));
  moments.omega = std::move(means);
  return moments;
}

void meet_degrees(const FreePart& part, ClassMatrix& means) {
  require_degrees_met(scale_to_meet(HubSplit(part), means));
}

bool meet_row_sums(const FreePart& part, const ClassMatrix& target, ClassMatrix& means) {
  return meets_degrees(scale_to_meet(HubSplit(part, target), means));
}

}  // namespace mgmoments::estimators
