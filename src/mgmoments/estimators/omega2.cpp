#include "mgmoments/estimators/omega2.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "mgmoments/core/result.hpp"
#include "mgmoments/estimators/correction/damped_geometric.hpp"
#include "mgmoments/estimators/correction/expansion.hpp"
#include "mgmoments/estimators/correction/knots.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/reduction.hpp"
#include "mgmoments/estimators/solver/geometric_fit.hpp"
#include "mgmoments/estimators/solver/hub_coordinates.hpp"

namespace mgmoments::estimators {
namespace {

// Where it matters the series alternates, so the truth lies short of its last term.
constexpr double kSecondOrderWeight = 0.7;
// The correction is scaled down if it would take more than this share of any mean.
constexpr double kLargestCut = 0.75;
// A count that is almost always at its limit falls short of it as a Poisson count would.
constexpr double kMostCurvature = 1;
// To serve as p-values, tails are raised by this many times their expected error.
constexpr double kTailMargin = 2;
constexpr double kOmegaErrorTrusted = 0.05;
constexpr double kChiSigmaErrorTrusted = 0.12;

// The entries' laws at the pairs of knots, as ratios that vary slowly between them.
struct KnotLaws {
  ClassMatrix chi;        // over that of a geometric law with the same mean
  ClassMatrix variance;   // likewise
  ClassMatrix curvature;  // times that law's variance
  ClassMatrix omega_error;
  ClassMatrix chi_sigma_error;
};

class CorrectedFit {
 public:
  explicit CorrectedFit(Classes classes)
      : classes_(classes.begin(), classes.end()), knots_(classes) {
    GeometricFit fit = fit_geometric(classes);
    const ClassMatrix means = means_at_knots(fit);
    const Expansion expansion = expand(knots_.sizes(), means);
    const ClassMatrix factors = correction_factors(means, expansion);
    omega_ = std::move(fit.means);
    for_each_class_pair(classes, [&](std::size_t a, std::size_t b) {
      omega_(a, b) *= knots_.interpolate(factors, a, b);
    });
    meet_degrees(classes, omega_);
    fit_laws(means, factors, expansion);
  }

  Moments moments() const {
    Moments moments;
    moments.omega = omega_;
    moments.chi = tabulate(classes_, [&](std::size_t a, std::size_t b) {
      const double mean = omega_(a, b);
      return std::min({knots_.interpolate(laws_.chi, a, b) * mean / (1 + mean), mean, 1.0});
    });
    moments.sigma = tabulate(classes_, [&](std::size_t a, std::size_t b) {
      return std::sqrt(knots_.interpolate(laws_.variance, a, b) * geometric_variance(omega_(a, b)));
    });
    return moments;
  }

  double upper_tail(std::size_t a, std::size_t b, Degree weight) const {
    const double mean = omega_(a, b);
    const double curvature = knots_.interpolate(laws_.curvature, a, b) / geometric_variance(mean);
    const DampedGeometric law(mean, curvature, classes_[std::min(a, b)].degree);
    // An error in the mean compounds with each multiple of it.
    const double error =
        knots_.interpolate(laws_.chi_sigma_error, a, b) + chi_sigma_error_.mean_error;
    const double multiples = static_cast<double>(weight) / (1 + mean);
    double margin = kTailMargin * error + std::min(kTailMargin * error, 1.0) * multiples;
    // c counts the rest of each row as Gaussian. If that is one heavy entry, it costs nothing.
    const double excess = std::max(1.0, static_cast<double>(weight) - mean);
    for (const std::size_t end : {a, b}) {
      const double rest = static_cast<double>(classes_[end].degree) - mean;
      margin += excess * (excess - 1) / (2 * geometric_variance(rest));
    }
    return std::clamp(std::exp(law.log_upper_tail(weight) + margin),
                      std::numeric_limits<double>::min(), 1.0);
  }

  Accuracy omega_error() const { return over_pairs(laws_.omega_error); }
  Accuracy chi_sigma_error() const { return chi_sigma_error_; }

 private:
  template <typename Visit>
  void for_each_knot_pair(Visit visit) const {
    for (std::size_t a = 0; a < knots_.sizes().size(); ++a) {
      const std::size_t end = knots_.sizes()[a] > 1 ? a + 1 : a;
      for (std::size_t b = 0; b < end; ++b) visit(a, b);
    }
  }

  ClassMatrix knot_matrix() const { return ClassMatrix(knots_.sizes().size(), kNoPair); }

  ClassMatrix means_at_knots(const GeometricFit& fit) const {
    ClassMatrix means = knot_matrix();
    for_each_knot_pair([&](std::size_t a, std::size_t b) {
      const std::size_t first = knots_.classes()[a];
      means(a, b) = fit.means(first, knots_.classes()[b]);
      // A class of one has pairs of its own once it stands in for its neighbours.
      if (std::isnan(means(a, b))) means(a, b) = 1 / (1 / (fit.x[first] * fit.x[first]) - 1);
    });
    return means;
  }

  ClassMatrix correction_factors(const ClassMatrix& means, const Expansion& expansion) const {
    ClassMatrix factors = knot_matrix();
    double cut = kLargestCut;
    for_each_knot_pair([&](std::size_t a, std::size_t b) {
      factors(a, b) =
          (expansion.first_order(a, b) + kSecondOrderWeight * expansion.second_order(a, b)) /
          means(a, b);
      cut = std::max(cut, -factors(a, b));
    });
    for (double& factor : factors.cells()) factor = 1 + factor * kLargestCut / cut;
    return factors;
  }

  void fit_laws(const ClassMatrix& means, const ClassMatrix& factors, const Expansion& expansion) {
    const auto nodes = static_cast<double>(node_count(classes_));
    laws_ = {knot_matrix(), knot_matrix(), knot_matrix(), knot_matrix(), knot_matrix()};
    for_each_knot_pair([&](std::size_t a, std::size_t b) {
      double mean = omega_(knots_.classes()[a], knots_.classes()[b]);
      if (std::isnan(mean)) mean = means(a, b) * factors(a, b);
      const double curvature = std::min(expansion.curvature(a, b), kMostCurvature);
      const DampedGeometric law(mean, curvature, classes_[knots_.classes()[b]].degree);
      laws_.chi(a, b) = std::exp(law.log_upper_tail(1)) * (1 + mean) / mean;
      laws_.variance(a, b) = law.variance() / geometric_variance(mean);
      laws_.curvature(a, b) = curvature * geometric_variance(mean);
      // Each error is a gap between two approximations, and what to expect should it be 0 by
      // chance.
      const double leverage = expansion.leverage(a, b);
      const double first = std::abs(expansion.first_order(a, b)) / means(a, b);
      const double few_nodes = classes_.size() > 1 ? leverage * (1 - leverage) / nodes : 0;
      laws_.omega_error(a, b) = std::abs(expansion.second_order(a, b)) / mean +
                                first * (leverage + first / 2) + few_nodes;
      const double variance_error =
          std::max(std::abs(expansion.variance(a, b) / law.variance() - 1),
                   leverage * leverage * (1 - leverage));
      laws_.chi_sigma_error(a, b) = laws_.omega_error(a, b) + variance_error / 2;
    });
    chi_sigma_error_ = over_pairs(laws_.chi_sigma_error);
  }

  Accuracy over_pairs(const ClassMatrix& errors) const {
    const std::vector<double>& sizes = knots_.sizes();
    Accuracy summary{0, 0};
    double pairs = 0;
    for_each_knot_pair([&](std::size_t a, std::size_t b) {
      const double here = sizes[a] * (a == b ? (sizes[a] - 1) / 2 : sizes[b]);
      pairs += here;
      summary.mean_error += here * errors(a, b);
      summary.max_error = std::max(summary.max_error, errors(a, b));
    });
    summary.mean_error /= pairs;
    return summary;
  }

  std::vector<DegreeClass> classes_;
  Knots knots_;
  ClassMatrix omega_;
  KnotLaws laws_;
  Accuracy chi_sigma_error_;
};

void report_errors(Estimate& estimate, Accuracy omega, Accuracy chi_sigma) {
  estimate.indicators = {{"omega_mean_error", omega.mean_error},
                         {"omega_max_error", omega.max_error},
                         {"chi_sigma_mean_error", chi_sigma.mean_error},
                         {"chi_sigma_max_error", chi_sigma.max_error}};
  if (omega.max_error <= kOmegaErrorTrusted && chi_sigma.max_error <= kChiSigmaErrorTrusted) return;
  estimate.notes.push_back(fmt::format(
      "On its worst pair of nodes omega2 may be off by up to {:.0f}% in omega and {:.0f}% in "
      "chi or sigma: "
      "sampling is needed to do better.",
      100 * omega.max_error, 100 * chi_sigma.max_error));
}

}  // namespace

Estimate omega2(const GraphSpace& space) {
  const Reduction reduction(space, Reduction::Remove::kForcedEdgesToo);
  if (node_count(reduction.classes()) <= 4) {
    Estimate estimate = exact(space);
    report_errors(estimate, {0, 0}, {0, 0});
    return estimate;
  }
  const auto fit = std::make_shared<const CorrectedFit>(reduction.classes());
  Estimate estimate{reduction.restore(fit->moments())};
  estimate.moments.beta = row_sums(space, estimate.moments.chi);
  estimate.law = reduction.restore(
      EntryTails{"damped geometric", false, [fit](std::size_t a, std::size_t b, Degree weight) {
                   return fit->upper_tail(a, b, weight);
                 }});
  report_errors(estimate, fit->omega_error(), fit->chi_sigma_error());
  return estimate;
}

}  // namespace mgmoments::estimators
