#include "mgmoments/estimators/refinement/refine.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mgmoments/estimators/part_estimate.hpp"
#include "mgmoments/estimators/refinement/hub_corner.hpp"
#include "mgmoments/estimators/refinement/row_errors.hpp"

namespace mgmoments::estimators {
namespace {

// The relative noise that would bring each entry within the promise, where it is not.
Moments noise_allowed(const FreePart& part, const RowErrors& errors) {
  Moments allowed;
  for (const MomentField& field : kMomentFields) {
    allowed.*field.matrix = part.pairs().tabulate([&](std::size_t a, std::size_t b) {
      const double promised = promised_error(field);
      if ((errors.all.*field.matrix)(a, b) <= promised) return kMostRelativeError;
      const double room = promised - (errors.lasting.*field.matrix)(a, b);
      return std::max(room, promised / 4) / kStandardErrorsInBound;
    });
  }
  return allowed;
}

// The hubs' other entries take up what the corner gains or loses, as its Gaussian law assumed.
bool make_room(const FreePart& part, const HubCorner& corner, ClassMatrix& means) {
  ClassMatrix target = means;
  for (const auto& [a, b] : corner.cells) {
    target(a, b) -= corner.moments.omega(a, b);
    means(a, b) = 0;
  }
  return meet_row_sums(part, target, means);
}

// A sampled moment replaces the rows' where its bound is the smaller, or where it is likely to be
// the nearer and still keeps the promise.
void adopt_corner(const FreePart& part, const HubCorner& corner, Moments& moments,
                  RowErrors& errors) {
  ClassMatrix means = moments.omega;
  if (!make_room(part, corner, means)) return;
  for (const auto& [a, b] : corner.cells) {
    for (const MomentField& moment : kMomentFields) {
      const auto field = moment.matrix;
      const double sampled = (corner.moments.*field)(a, b);
      const double noise = (corner.standard_errors.*field)(a, b) / sampled;
      const double lasting = (errors.lasting.*field)(a, b);
      const double bound = lasting + kStandardErrorsInBound * noise;
      double& error = (errors.all.*field)(a, b);
      const bool adopted =
          bound < error || (lasting + 2 * noise < error && bound <= promised_error(moment));
      if (!adopted) continue;
      error = bound;
      (moments.*field)(a, b) = sampled;
    }
    means(a, b) = moments.omega(a, b);
  }
  moments.omega = means;
}

}  // namespace

std::optional<Refinement> refine(const Knots& knots, const ClassMatrix& series_ratios,
                                 const Monitor& monitor) {
  const FreePart& part = knots.stand_in();
  const bool simple = part.model.is_simple();
  // A row of a matching is multinomial, and its means need no mending.
  if (knots.are_too_many() || part.model.is_stubs()) return std::nullopt;
  std::optional<ExactRows> rows = fit_exact_rows(part, knots.means(), monitor);
  if (!rows) return std::nullopt;
  RowErrors errors = errors_of_rows(knots, series_ratios, *rows);
  const std::optional<HubCorner> corner =
      simple ? std::nullopt : sample_hub_corner(part, *rows, noise_allowed(part, errors), monitor);
  if (corner) adopt_corner(part, *corner, rows->moments, errors);

  // A knot that the stand-in rounds to one node borrows its own cell from the next knot.
  const auto at_knots = [&](const auto& value) {
    return knots.pairs().tabulate([&](std::size_t a, std::size_t b) {
      return part.pairs().count(a, b) > 0 ? value(a, b) : value(a + 1, b);
    });
  };
  const Moments& found = rows->moments;
  const EntryLaw law = part.law();
  KnotRatios ratios;
  ratios.mean = at_knots([&](std::size_t a, std::size_t b) {
    return ratio_of_means(part.model, knots.means()(a, b), found.omega(a, b));
  });
  ratios.chi = at_knots([&](std::size_t a, std::size_t b) {
    return simple || found.omega(a, b) == 0 ? 1 : found.chi(a, b) / law.presence(found.omega(a, b));
  });
  ratios.variance = at_knots([&](std::size_t a, std::size_t b) {
    return simple || found.omega(a, b) == 0
               ? 1
               : found.sigma(a, b) * found.sigma(a, b) / law.variance(found.omega(a, b));
  });
  for (const auto& [name, field] : kMomentFields)
    ratios.errors.*field = at_knots(errors.all.*field);
  return Refinement{std::move(ratios), corner ? corner->nanoseconds : 0};
}

}  // namespace mgmoments::estimators
