#include "mgmoments/estimators/refinement/refine.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "mgmoments/estimators/part_estimate.hpp"
#include "mgmoments/estimators/refinement/hub_corner.hpp"

namespace mgmoments::estimators {
namespace {

// Relative bounds on the errors of exact rows. Each term is of the order of one thing that they
// leave out, and its factor is set so that the sum covers the errors on counted and sampled cases.
struct RowErrors {
  Moments lasting;  // of an entry among the hubs, once they are sampled, less its noise
  Moments all;
};

RowErrors errors_of_rows(const Knots& knots, const ClassMatrix& series_ratios,
                         const ExactRows& rows) {
  const FreePart& part = knots.stand_in();
  const auto nodes = static_cast<double>(node_count(part.classes));
  std::vector<double> row_shared(part.classes.size());
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    for (const std::size_t end : {a, b}) {
      row_shared[end] = std::max(row_shared[end], rows.shared_leverage(a, b));
    }
  });
  const double most_shared = std::ranges::max(row_shared);
  // The lightest entry's tie is about 1 over the number of edges that miss the largest node.
  const double few_edges = std::abs(rows.tie_shifts(part.pairs().row_end(0) > 0 ? 0 : 1, 0));
  const double few_nodes = most_shared / nodes + 3 / (nodes * nodes);

  const double least = knots.skips_classes() ? 0.004 : 0.002;

  const ClassMatrix blank = part.pairs().table(kNoPair);
  RowErrors errors{{blank, blank, blank, {}}, {blank, blank, blank, {}}};
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    const double mean = rows.moments.omega(a, b);
    const double correction = std::abs(std::log(mean / knots.means()(a, b)));
    const double from_series = std::abs(std::log(mean / knots.means()(a, b) / series_ratios(a, b)));
    const double tie = 0.5 * std::abs(rows.tie_shifts(a, b)) * (1 + mean) * correction;
    const double shared = rows.shared_leverage(a, b);
    // Near a star the ties are strong, but matter only as far as some rows share leverage.
    const double from_ties =
        std::min(tie + few_edges * (0.02 + 0.9 * correction) + 1.8 * few_nodes,
                 most_shared * (1.1 * correction + 4 * few_edges) + 3 / (nodes * nodes));
    const double from_law = 0.01 + 0.3 * few_edges + 0.1 / nodes;
    // An error of a fraction of an edge between two hubs falls on their other entries.
    const double spilt = 0.15 * row_shared[a] / static_cast<double>(part.classes[a].degree);
    errors.all.omega(a, b) =
        least + from_ties + spilt + std::min(0.3 * shared, 1.5 * from_series + 0.05 * shared);
    const double common = from_law + from_ties + 2.5 * few_nodes;
    errors.all.sigma(a, b) = common + 0.35 * shared;
    // An entry that is seldom 0 has a chi near 1, whatever its law.
    errors.all.chi(a, b) = common + 0.35 * shared * std::min(1.0, 3 / mean);
    // A hub of small degree has counts that are far from Gaussian.
    const double few_ends = 1 / static_cast<double>(part.classes[b].degree);
    const double from_skew = 0.9 * few_edges * correction;
    errors.lasting.omega(a, b) = least + from_skew + 0.6 * few_nodes + 0.05 * few_ends;
    errors.lasting.sigma(a, b) = from_law + from_skew + few_nodes + 0.2 * few_ends;
    errors.lasting.chi(a, b) = errors.lasting.sigma(a, b);
  });
  return errors;
}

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
  const std::size_t first = corner.first_class;
  ClassMatrix target = means;
  for_each_class_pair(Classes(part.classes).subspan(first), [&](std::size_t a, std::size_t b) {
    target(first + a, first + b) -= corner.moments.omega(a, b);
    means(first + a, first + b) = 0;
  });
  return meet_row_sums(part, target, means);
}

// A sampled moment replaces the rows' where it is likely to be the nearer.
void adopt_corner(const FreePart& part, const HubCorner& corner, Moments& moments,
                  RowErrors& errors) {
  ClassMatrix means = moments.omega;
  if (!make_room(part, corner, means)) return;
  const std::size_t first = corner.first_class;
  for_each_class_pair(Classes(part.classes).subspan(first), [&](std::size_t a, std::size_t b) {
    for (const auto& [name, field] : kMomentFields) {
      const double sampled = (corner.moments.*field)(a, b);
      const double noise = (corner.standard_errors.*field)(a, b) / sampled;
      const double lasting = (errors.lasting.*field)(first + a, first + b);
      double& error = (errors.all.*field)(first + a, first + b);
      if (!(lasting + 2 * noise < error)) continue;
      const double gap = std::abs((moments.*field)(first + a, first + b) / sampled - 1);
      error = std::min(lasting + kStandardErrorsInBound * noise, error + gap);
      (moments.*field)(first + a, first + b) = sampled;
    }
    means(first + a, first + b) = moments.omega(first + a, first + b);
  });
  moments.omega = means;
}

}  // namespace

std::optional<KnotRatios> refined_ratios(const Knots& knots, const ClassMatrix& series_ratios,
                                         const Monitor& monitor) {
  const FreePart& part = knots.stand_in();
  std::optional<ExactRows> rows = fit_exact_rows(part, knots.means(), monitor);
  if (!rows) return std::nullopt;
  RowErrors errors = errors_of_rows(knots, series_ratios, *rows);
  if (const auto corner = sample_hub_corner(part, *rows, noise_allowed(part, errors), monitor)) {
    adopt_corner(part, *corner, rows->moments, errors);
  }

  // A knot that the stand-in rounds to one node borrows its own cell from the next knot.
  const auto at_knots = [&](const auto& value) {
    return knots.pairs().tabulate([&](std::size_t a, std::size_t b) {
      return part.pairs().count(a, b) > 0 ? value(a, b) : value(a + 1, b);
    });
  };
  const Moments& found = rows->moments;
  const EntryLaw law = part.law();
  KnotRatios ratios;
  ratios.mean = at_knots(
      [&](std::size_t a, std::size_t b) { return found.omega(a, b) / knots.means()(a, b); });
  ratios.chi = at_knots([&](std::size_t a, std::size_t b) {
    return found.chi(a, b) / law.presence(found.omega(a, b));
  });
  ratios.variance = at_knots([&](std::size_t a, std::size_t b) {
    return found.sigma(a, b) * found.sigma(a, b) / law.variance(found.omega(a, b));
  });
  for (const auto& [name, field] : kMomentFields)
    ratios.errors.*field = at_knots(errors.all.*field);
  return ratios;
}

}  // namespace mgmoments::estimators
