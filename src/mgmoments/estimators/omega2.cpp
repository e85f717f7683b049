#include "mgmoments/estimators/omega2.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <utility>

#include "mgmoments/estimators/correction/series_fit.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/refinement/refine.hpp"
#include "mgmoments/estimators/stubs/closed_form.hpp"

namespace mgmoments::estimators {
namespace {

// The series' errors are estimates, and on nested graphs they are errors of the logarithm.
constexpr double kErrorsInBound = 3;
// Errors spread along the rows, so no entry's is taken to be far below the worst.
constexpr double kShareOfWorst = 0.1;

// Without its moments.
PartEstimate outline_of(const std::shared_ptr<const SeriesFit>& series) {
  return {.moments = {},
          .upper_tail = [series](std::size_t a, std::size_t b,
                                 Degree weight) { return series->upper_tail(a, b, weight); },
          .omega_error = series->omega_error(),
          .chi_sigma_error = series->chi_sigma_error()};
}

// Of a part that needs no more work.
PartEstimate final_estimate(const FreePart& part, const std::shared_ptr<const SeriesFit>& series) {
  PartEstimate estimate = outline_of(series);
  if (part.model.is_simple()) {
    estimate.presence = {series, &series->omega()};
  } else {
    estimate.moments = series->moments();
  }
  return estimate;
}

Moments widened_errors(const SeriesFit& series) {
  Moments errors = series.ratios().errors;
  const double floor = kShareOfWorst * std::min(series.omega_error().max_error, 1.0);
  for (const MomentField& field : kMomentFields) {
    for (double& error : (errors.*field.matrix).cells()) {
      error = std::expm1(std::min(kErrorsInBound * std::max(error, floor), 600.0));
    }
  }
  return errors;
}

}  // namespace

Estimate omega2(const GraphSpace& space, const Monitor& monitor) {
  const FreeParts free(space);
  std::vector<PartEstimate> parts;
  for (const FreePart& part : free.parts()) {
    Work work(kCheapCount, monitor);
    if (auto counted = node_count(part.classes) <= 4 || has_closed_form(part)
                           ? count_part(part, work)
                           : std::nullopt) {
      parts.push_back(std::move(*counted));
      continue;
    }
    const auto series =
        std::make_shared<const SeriesFit>(part, fit_entries(part, monitor), monitor);
    parts.push_back(final_estimate(part, series));
  }
  const bool trusted = std::ranges::all_of(parts, &PartEstimate::keeps_promise);
  Estimate estimate = assemble(space, free, std::move(parts));
  for (const char* name :
       {"omega_mean_error", "omega_max_error", "chi_sigma_mean_error", "chi_sigma_max_error"}) {
    estimate.indicators.try_emplace(name, 0);
  }
  if (trusted) return estimate;
  estimate.notes.push_back(fmt::format(
      "On its worst pair of nodes omega2 may be off by up to {:.0f}% in omega and {:.0f}% in chi "
      "or sigma. The default, auto, works to narrow that.",
      100 * estimate.indicators["omega_max_error"],
      100 * estimate.indicators["chi_sigma_max_error"]));
  return estimate;
}

ImprovedPart improved_omega2(const FreePart& part, bool always_bounded, const Monitor& monitor) {
  const auto series = std::make_shared<const SeriesFit>(part, fit_entries(part, monitor), monitor);
  const Knots& knots = series->knots();
  PartEstimate estimate = outline_of(series);
  const bool doubtful = !estimate.keeps_promise();
  if (!doubtful && !always_bounded) return {final_estimate(part, series)};
  const std::optional<Refinement> refined =
      doubtful ? refine(knots, series->ratios().mean, monitor) : std::nullopt;
  if (refined) {
    ClassMatrix further = refined->ratios.mean;
    std::ranges::transform(further.cells(), series->ratios().mean.cells(), further.cells().begin(),
                           std::divides());
    estimate.moments = corrected_moments(part, knots, refined->ratios,
                                         corrected_means(part, knots, further, series->omega()));
  } else {
    estimate.moments = series->moments();
  }
  report(monitor, "bounding");
  estimate.bounds = corrected_bounds(
      part, knots, refined ? refined->ratios.errors : widened_errors(*series), estimate.moments);
  if (doubtful) estimate.summarize_bounds(part);
  if (part.model.is_simple()) {
    estimate.upper_tail = presence_tails(estimate.moments.chi, estimate.bounds.chi);
  }
  return {std::move(estimate), refined.has_value(), refined ? refined->nanoseconds : 0};
}

}  // namespace mgmoments::estimators
