#include "mgmoments/estimators/refinement/row_errors.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "mgmoments/estimators/correction/knot_ratios.hpp"

namespace mgmoments::estimators {
namespace {

// Interpolating between knots costs a little more.
double least_error(const Knots& knots) {
  return knots.skips_classes() ? 0.004 : 0.002;
}

// These are errors of the log-odds.
RowErrors simple_errors(const Knots& knots, const ExactRows& rows) {
  const FreePart& part = knots.stand_in();
  const double nodes = part.span();
  const auto correction = [&](std::size_t a, std::size_t b) {
    return std::abs(
        std::log(ratio_of_means(part.model, knots.means()(a, b), rows.moments.omega(a, b))));
  };
  double most_shared = 0;
  double most_tie = 0;
  double most_correction = 0;
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    most_shared = std::max(most_shared, rows.shared_leverage(a, b));
    most_tie = std::max(most_tie, std::min(std::abs(rows.tie_shifts(a, b)), 0.5));
    most_correction = std::max(most_correction, correction(a, b));
  });
  const double everywhere = least_error(knots) + 3.3 * most_tie * most_tie +
                            0.13 * most_shared * most_correction + 120 / (nodes * nodes);
  const ClassMatrix blank = part.pairs().table(kNoPair);
  Moments errors{blank, blank, blank, {}};
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    const double mean = rows.moments.omega(a, b);
    const double tie = std::abs(rows.tie_shifts(a, b));
    const double error = std::min(everywhere + tie * (0.35 + tie + 1.2 * correction(a, b)), 600.0);
    errors.omega(a, b) = errors.chi(a, b) = std::expm1(error) * (1 - mean);
    errors.sigma(a, b) = std::expm1(error / 2);
  });
  return {errors, {}};
}

RowErrors multigraph_errors(const Knots& knots, const ClassMatrix& series_ratios,
                            const ExactRows& rows) {
  const FreePart& part = knots.stand_in();
  const double nodes = part.span();
  std::vector<double> row_shared(part.classes.size());
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    for (const std::size_t end : part.pairs().classes_of(a, b)) {
      row_shared[end] = std::max(row_shared[end], rows.shared_leverage(a, b));
    }
  });
  const double most_shared = std::ranges::max(row_shared);
  // The lightest entry's tie is about 1 over the number of edges that miss the largest node.
  std::size_t lightest = part.columns;
  while (part.count(lightest, 0) == 0) ++lightest;
  double few_edges = std::abs(rows.tie_shifts(lightest, 0));
  if (!part.has_hub()) {
    // With loops or sides it is not, and that number stands in for it.
    const Degree largest = std::ranges::max(part.classes, {}, &DegreeClass::degree).degree;
    const Degree missing = edge_count(part.classes) - (part.has_sides() ? largest : largest / 2);
    few_edges = std::max(few_edges, 1 / static_cast<double>(std::max<Degree>(missing, 1)));
  }
  const double few_nodes = most_shared / nodes + 3 / (nodes * nodes);

  const double least = least_error(knots);

  const ClassMatrix blank = part.pairs().table(0.0);
  RowErrors errors{{blank, blank, blank, {}}, {blank, blank, blank, {}}};
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    const double mean = rows.moments.omega(a, b);
    if (mean == 0) return;
    const double correction = std::abs(std::log(mean / knots.means()(a, b)));
    const double from_series = std::abs(std::log(mean / knots.means()(a, b) / series_ratios(a, b)));
    const double tie = 0.5 * std::abs(rows.tie_shifts(a, b)) * (1 + mean) * correction;
    const double shared = rows.shared_leverage(a, b);
    // Near a star the ties are strong, but matter only as far as some rows share leverage.
    const double from_ties =
        std::min(tie + few_edges * (0.02 + 0.9 * correction) + 1.8 * few_nodes,
                 most_shared * (1.1 * correction + 4 * few_edges) + 3 / (nodes * nodes));
    // A loop is tied to the other rows at both of its ends.
    const double from_loop = part.is_loop(a) ? few_edges : 0;
    const double from_law = 0.01 + 0.3 * few_edges + 0.1 / nodes;
    // An error of a fraction of an edge between two hubs falls on their other entries.
    const auto [first, second] = part.pairs().classes_of(a, b);
    const std::size_t larger =
        part.classes[first].degree >= part.classes[second].degree ? first : second;
    const double spilt =
        0.15 * row_shared[larger] / static_cast<double>(part.classes[larger].degree);
    errors.all.omega(a, b) = least + from_ties + from_loop + spilt +
                             std::min(0.3 * shared, 1.5 * from_series + 0.05 * shared);
    const double common = from_law + from_ties + from_loop + 2.5 * few_nodes;
    errors.all.sigma(a, b) = common + 0.35 * shared;
    // An entry that is seldom 0 has a chi near 1, whatever its law.
    errors.all.chi(a, b) = common + 0.35 * shared * std::min(1.0, 3 / mean);
    // A hub of small degree has counts that are far from Gaussian.
    const double few_ends = 1 / static_cast<double>(part.limit(a, b));
    const double from_skew = 0.9 * few_edges * correction;
    errors.lasting.omega(a, b) = least + from_skew + 0.6 * few_nodes + 0.05 * few_ends;
    errors.lasting.sigma(a, b) = from_law + from_skew + few_nodes + 0.2 * few_ends;
    errors.lasting.chi(a, b) = errors.lasting.sigma(a, b);
  });
  return errors;
}

}  // namespace

RowErrors errors_of_rows(const Knots& knots, const ClassMatrix& series_ratios,
                         const ExactRows& rows) {
  return knots.stand_in().model.is_simple() ? simple_errors(knots, rows)
                                            : multigraph_errors(knots, series_ratios, rows);
}

}  // namespace mgmoments::estimators
