#include "mgmoments/estimators/correction/series_fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "mgmoments/estimators/correction/damped_geometric.hpp"
#include "mgmoments/estimators/stubs/tilted_hypergeometric.hpp"

namespace mgmoments::estimators {
namespace {

// Where it matters the geometric series alternates, so the truth lies short of its last term.
constexpr double kGeometricSecondWeight = 0.7;
// The correction is scaled down if it would take more than this share of any geometric mean.
constexpr double kLargestCut = 0.75;
constexpr double kLargestLogOddsChange = 3;
// Rows that one nearly sure edge dominates make a simple graph's errors outgrow the series' terms.
constexpr double kSimpleErrorFactor = 3;
// To serve as p-values, tails are raised by this many times their expected error.
constexpr double kTailMargin = 2;

// Where the series is poor, it can pass what the degrees allow.
double within_limit(double mean, Degree limit) {
  return std::min(mean, static_cast<double>(limit) * (1 - 1e-9));
}

}  // namespace

SeriesFit::SeriesFit(const FreePart& part, Fit fit, const Monitor& monitor)
    : part_(part), law_(part.law()), knots_(part, fit) {
  const ClassMatrix ones = knots_.pairs().table(1.0);
  ratios_ = {ones, ones, ones, {ones, ones, ones, {}}};
  curvature_ = ones;
  if (knots_.are_too_many()) {
    omega_ = std::move(fit.means);
    describe_unexpanded();
  } else {
    report(monitor, "correcting");
    const Expansion expansion =
        expand(knots_.stand_in(), knots_.sizes(), knots_.means(), knots_.shares());
    ratios_.mean = mean_ratios(expansion);
    report(monitor, "correcting");
    omega_ = corrected_means(part, knots_, ratios_.mean, std::move(fit.means));
    report(monitor, "correcting");
    knots_.pairs().for_each([&](std::size_t a, std::size_t b) { describe_entry(a, b, expansion); });
  }
  omega_error_ = over_pairs(ratios_.errors.omega);
  chi_sigma_error_ = over_pairs(ratios_.errors.sigma);
}

double SeriesFit::upper_tail(std::size_t a, std::size_t b, Degree weight) const {
  const double mean = within_limit(omega_(a, b), part_.limit(a, b));
  const double error = knots_.interpolate(ratios_.errors.chi, a, b) + chi_sigma_error_.mean_error;
  const auto raised = [](double log_tail) {
    return std::clamp(std::exp(log_tail), std::numeric_limits<double>::min(), 1.0);
  };
  if (part_.model.is_simple()) return raised(std::log(mean) + kTailMargin * error);

  const double curvature = knots_.interpolate(curvature_, a, b) / law_.variance(mean);
  // An error in the mean compounds with each multiple of it.
  const double multiples = static_cast<double>(weight) / (1 + mean);
  double margin = kTailMargin * error + std::min(kTailMargin * error, 1.0) * multiples;
  if (part_.model.is_stubs()) {
    // Less crowding gives the heavier tail.
    const TiltedHypergeometric law(mean, curvature / 2, part_.classes[a].degree,
                                   part_.classes[b].degree);
    const double tail = law.upper_tail(weight);
    return tail > std::numeric_limits<double>::min()
               ? raised(std::log(tail) +
                        kTailMargin * error * std::max(1.0, static_cast<double>(weight) - mean))
               : tail;
  }
  // c counts the rest of each row as Gaussian. If that is one heavy entry, it costs nothing.
  const double ends = part_.is_loop(a) ? 2 : 1;
  const double excess = std::max(1.0, static_cast<double>(weight) - mean);
  for (const std::size_t end : part_.pairs().classes_of(a, b)) {
    const double rest = static_cast<double>(part_.classes[end].degree) - ends * mean;
    margin += ends * excess * (excess - 1) / (2 * law_.variance(rest));
  }
  return raised(DampedGeometric(mean, curvature, part_.limit(a, b)).log_upper_tail(weight) +
                margin);
}

double SeriesFit::relative(double change, double mean) const {
  const double unit = part_.model.is_simple() ? law_.variance(mean) : mean;
  return unit > 0 ? change / unit : 0;
}

ClassMatrix SeriesFit::mean_ratios(const Expansion& expansion) const {
  const double weight = law_.s() > 0 ? kGeometricSecondWeight : 1;
  double cut = kLargestCut;
  ClassMatrix ratios = knots_.pairs().tabulate([&](std::size_t a, std::size_t b) {
    const double change = relative(
        expansion.first_order(a, b) + weight * expansion.second_order(a, b), knots_.means()(a, b));
    cut = std::max(cut, -change);
    return change;
  });
  for (double& ratio : ratios.cells()) {
    ratio = part_.model.is_simple()
                ? std::exp(std::clamp(ratio, -kLargestLogOddsChange, kLargestLogOddsChange))
                : 1 + ratio * kLargestCut / cut;
  }
  return ratios;
}

// Each error is a gap between two approximations, and what to expect should it be 0 by chance.
void SeriesFit::describe_entry(std::size_t a, std::size_t b, const Expansion& expansion) {
  const double fitted = knots_.means()(a, b);
  if (fitted == 0) return set_simple_errors(a, b, 0, 0);
  double mean = omega_(knots_.class_of(a), knots_.class_of(b));
  if (!(mean > 0)) mean = corrected_mean(part_.model, fitted, ratios_.mean(a, b));
  const double leverage = expansion.damping.leverage(a, b);
  const double first = std::abs(relative(expansion.first_order(a, b), fitted));
  const double second = std::abs(relative(expansion.second_order(a, b), mean));
  const auto nodes = knots_.stand_in().span();
  const bool is_regular =
      part_.classes.size() == (part_.has_sides() ? 2 : 1) && !part_.model.has_loops();
  const double few_nodes = !is_regular ? leverage * (1 - leverage) / nodes : 0;
  // The series spreads a cell's twins evenly over its pairs.
  const double twins = is_regular || knots_.shares().empty() ? 0 : 1 - knots_.shares()(a, b);
  const double error =
      second + first * (leverage + first / 2) + few_nodes + twins * leverage * leverage;
  if (part_.model.is_simple()) {
    set_simple_errors(a, b, mean,
                      kSimpleErrorFactor * error + (few_nodes > 0 ? 4 / (nodes * nodes) : 0));
    return;
  }
  const double variance = describe_law(a, b, mean, expansion.damping.curvature(a, b));
  const double variance_error = std::max(std::abs(expansion.variance(a, b) / variance - 1),
                                         leverage * leverage * (1 - leverage));
  ratios_.errors.omega(a, b) = error;
  // Where the degrees all but fix an entry, the law and the series err the same way.
  ratios_.errors.chi(a, b) = ratios_.errors.sigma(a, b) =
      error + variance_error * (1 + std::pow(leverage, 8)) / 2;
}

double SeriesFit::describe_law(std::size_t a, std::size_t b, double mean, double curvature) {
  const FreePart& part = knots_.stand_in();
  mean = within_limit(mean, part.limit(a, b));
  const auto describe = [&](double chi, double variance) {
    ratios_.chi(a, b) = chi / law_.presence(mean);
    ratios_.variance(a, b) = variance / law_.variance(mean);
    curvature_(a, b) = curvature * law_.variance(mean);
    return variance;
  };
  if (!part.model.is_stubs()) {
    curvature = std::min(curvature, kMostCurvature);
    const DampedGeometric law(mean, curvature, part.limit(a, b));
    return describe(std::exp(law.log_upper_tail(1)), law.variance());
  }
  // The law's factorials already stand for the rest of the two rows.
  const Degree d = part.classes[a].degree;
  const Degree e = part.classes[b].degree;
  curvature -= 1 / (static_cast<double>(d) - mean) + 1 / (static_cast<double>(e) - mean);
  const TiltedHypergeometric law(mean, curvature, d, e);
  return describe(law.upper_tail(1), law.variance());
}

// Without the series, the error is about as large as its first term, which grows with the log-odds.
void SeriesFit::describe_unexpanded() {
  const FreePart& part = knots_.stand_in();
  std::vector<double> variances(part.classes.size());
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    const double variance = law_.variance(knots_.means()(a, b));
    if (part.is_loop(a)) return;
    variances[a] += part.partners(a, b) * variance;
    if (a != b) variances[b] += part.partners(b, a) * variance;
  });
  knots_.pairs().for_each([&](std::size_t a, std::size_t b) {
    const double mean = knots_.means()(a, b);
    const double steepness = 1 - std::log(std::max(law_.variance(mean), 1e-300)) / 2;
    set_simple_errors(a, b, mean,
                      steepness * (1 / variances[part.is_loop(a) ? b : a] + 1 / variances[b]));
  });
}

void SeriesFit::set_simple_errors(std::size_t a, std::size_t b, double mean,
                                  double log_odds_error) {
  const double error = knots_.means()(a, b) > 0 ? std::min(log_odds_error, kMostRelativeError) : 0;
  ratios_.errors.omega(a, b) = ratios_.errors.chi(a, b) = error * (1 - mean);
  ratios_.errors.sigma(a, b) = error * std::max(1 - mean, mean - 0.5);
}

Accuracy SeriesFit::over_pairs(const ClassMatrix& errors) const {
  const std::vector<double>& sizes = knots_.sizes();
  Accuracy summary{0, 0};
  double pairs = 0;
  knots_.pairs().for_each([&](std::size_t a, std::size_t b) {
    const double here = sizes[b] * (a == sizes.size() ? 1 : a == b ? (sizes[a] - 1) / 2 : sizes[a]);
    pairs += here;
    summary.mean_error += here * errors(a, b);
    summary.max_error = std::max(summary.max_error, errors(a, b));
  });
  summary.mean_error /= pairs;
  return summary;
}

}  // namespace mgmoments::estimators
