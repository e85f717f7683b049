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
#include "mgmoments/estimators/solver/fit.hpp"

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
  CorrectedFit(const FreePart& part, Fit fit, const Monitor& monitor)
      : part_(part), law_(part.law()), knots_(part, fit) {
    report(monitor, "correcting");
    const Expansion expansion = expand(part, knots_.sizes(), knots_.means());
    const ClassMatrix factors = correction_factors(expansion);
    omega_ = std::move(fit.means);
    part.pairs().for_each([&](std::size_t a, std::size_t b) {
      omega_(a, b) = corrected(omega_(a, b), knots_.interpolate(factors, a, b));
    });
    report(monitor, "correcting");
    meet_degrees(part, omega_);
    report(monitor, "correcting");
    fit_laws(factors, expansion);
  }

  Moments moments() const {
    Moments moments;
    moments.omega = omega_;
    moments.chi = part_.pairs().tabulate([&](std::size_t a, std::size_t b) {
      const double mean = omega_(a, b);
      return std::min({knots_.interpolate(laws_.chi, a, b) * law_.presence(mean), mean, 1.0});
    });
    moments.sigma = part_.pairs().tabulate([&](std::size_t a, std::size_t b) {
      return std::sqrt(knots_.interpolate(laws_.variance, a, b) * law_.variance(omega_(a, b)));
    });
    return moments;
  }

  double upper_tail(std::size_t a, std::size_t b, Degree weight) const {
    const double mean = omega_(a, b);
    if (part_.model.is_simple()) {
      const double error = knots_.interpolate(laws_.chi_sigma_error, a, b);
      return std::clamp(mean * std::exp(kTailMargin * (error + chi_sigma_error_.mean_error)),
                        std::numeric_limits<double>::min(), 1.0);
    }
    const double curvature = knots_.interpolate(laws_.curvature, a, b) / law_.variance(mean);
    const DampedGeometric law(mean, curvature, part_.classes[std::min(a, b)].degree);
    // An error in the mean compounds with each multiple of it.
    const double error =
        knots_.interpolate(laws_.chi_sigma_error, a, b) + chi_sigma_error_.mean_error;
    const double multiples = static_cast<double>(weight) / (1 + mean);
    double margin = kTailMargin * error + std::min(kTailMargin * error, 1.0) * multiples;
    // c counts the rest of each row as Gaussian. If that is one heavy entry, it costs nothing.
    const double excess = std::max(1.0, static_cast<double>(weight) - mean);
    for (const std::size_t end : {a, b}) {
      const double rest = static_cast<double>(part_.classes[end].degree) - mean;
      margin += excess * (excess - 1) / (2 * law_.variance(rest));
    }
    return std::clamp(std::exp(law.log_upper_tail(weight) + margin),
                      std::numeric_limits<double>::min(), 1.0);
  }

  Accuracy omega_error() const { return over_pairs(laws_.omega_error); }
  Accuracy chi_sigma_error() const { return chi_sigma_error_; }

 private:
  // The factors scale a geometric mean, and a Bernoulli entry's odds.
  double corrected(double mean, double factor) const {
    return part_.model.is_simple() ? mean * factor / (1 - mean + mean * factor) : mean * factor;
  }

  // A change of a mean, in the units of those factors.
  double relative(double change, double mean) const {
    const double unit = part_.model.is_simple() ? law_.variance(mean) : mean;
    return unit > 0 ? change / unit : 0;
  }

  ClassMatrix correction_factors(const Expansion& expansion) const {
    double cut = kLargestCut;
    ClassMatrix factors = knots_.pairs().tabulate([&](std::size_t a, std::size_t b) {
      const double change =
          relative(expansion.first_order(a, b) + kSecondOrderWeight * expansion.second_order(a, b),
                   knots_.means()(a, b));
      cut = std::max(cut, -change);
      return change;
    });
    for (double& factor : factors.cells()) {
      factor = part_.model.is_simple() ? std::exp(std::clamp(factor, -1.0, 1.0))
                                       : 1 + factor * kLargestCut / cut;
    }
    return factors;
  }

  void fit_laws(const ClassMatrix& factors, const Expansion& expansion) {
    const auto nodes = static_cast<double>(node_count(part_.classes));
    const ClassMatrix ones = knots_.pairs().table(1.0);
    laws_ = {ones, ones, ones, ones, ones};
    knots_.pairs().for_each([&](std::size_t a, std::size_t b) {
      const double fitted = knots_.means()(a, b);
      double mean = omega_(knots_.classes()[a], knots_.classes()[b]);
      if (std::isnan(mean)) mean = corrected(fitted, factors(a, b));
      // Each error is a gap between two approximations, and what to expect should it be 0 by
      // chance.
      const double leverage = expansion.leverage(a, b);
      const double first = std::abs(relative(expansion.first_order(a, b), fitted));
      const double few_nodes = part_.classes.size() > 1 ? leverage * (1 - leverage) / nodes : 0;
      const double error = std::abs(relative(expansion.second_order(a, b), mean)) +
                           first * (leverage + first / 2) + few_nodes;
      if (part_.model.is_simple()) {
        laws_.omega_error(a, b) = error * (1 - mean);
        laws_.chi_sigma_error(a, b) = error * std::max(1 - mean, mean - 0.5);
        return;
      }
      const double curvature = std::min(expansion.curvature(a, b), kMostCurvature);
      const DampedGeometric law(mean, curvature, part_.classes[knots_.classes()[b]].degree);
      laws_.chi(a, b) = std::exp(law.log_upper_tail(1)) / law_.presence(mean);
      laws_.variance(a, b) = law.variance() / law_.variance(mean);
      laws_.curvature(a, b) = curvature * law_.variance(mean);
      const double variance_error =
          std::max(std::abs(expansion.variance(a, b) / law.variance() - 1),
                   leverage * leverage * (1 - leverage));
      laws_.omega_error(a, b) = error;
      laws_.chi_sigma_error(a, b) = error + variance_error / 2;
    });
    chi_sigma_error_ = over_pairs(laws_.chi_sigma_error);
  }

  Accuracy over_pairs(const ClassMatrix& errors) const {
    const std::vector<double>& sizes = knots_.sizes();
    Accuracy summary{0, 0};
    double pairs = 0;
    knots_.pairs().for_each([&](std::size_t a, std::size_t b) {
      const double here = sizes[a] * (a == b ? (sizes[a] - 1) / 2 : sizes[b]);
      pairs += here;
      summary.mean_error += here * errors(a, b);
      summary.max_error = std::max(summary.max_error, errors(a, b));
    });
    summary.mean_error /= pairs;
    return summary;
  }

  FreePart part_;
  EntryLaw law_;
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

Estimate omega2(const GraphSpace& space, const Monitor& monitor) {
  const FreeParts free(space);
  std::vector<Moments> moments;
  std::vector<TailFunction> tails;
  Accuracy omega_error{0, 0};
  Accuracy chi_sigma_error{0, 0};
  bool all_counted = true;
  for (const FreePart& part : free.parts()) {
    if (node_count(part.classes) <= 4) {
      Work work(kCheapCount, monitor);
      CountedPart counted = *count_part(part, work);
      moments.push_back(std::move(counted.moments));
      tails.push_back(std::move(counted.upper_tail));
      continue;
    }
    all_counted = false;
    const auto fit =
        std::make_shared<const CorrectedFit>(part, fit_entries(part, monitor), monitor);
    moments.push_back(fit->moments());
    tails.emplace_back([fit](std::size_t a, std::size_t b, Degree weight) {
      return fit->upper_tail(a, b, weight);
    });
    for (const auto& [all, own] : {std::pair{&omega_error, fit->omega_error()},
                                   {&chi_sigma_error, fit->chi_sigma_error()}}) {
      *all = {std::max(all->mean_error, own.mean_error), std::max(all->max_error, own.max_error)};
    }
  }
  Estimate estimate{free.restore(std::move(moments))};
  estimate.moments.beta = row_sums(space, estimate.moments.chi);
  const char* approximate = space.model().is_simple() ? "Bernoulli" : "damped geometric";
  estimate.law = {all_counted ? "exact" : approximate, all_counted, free.restore(std::move(tails))};
  report_errors(estimate, omega_error, chi_sigma_error);
  return estimate;
}

}  // namespace mgmoments::estimators
