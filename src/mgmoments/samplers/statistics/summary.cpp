#include "mgmoments/samplers/statistics/summary.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/statistics/cell_reader.hpp"

namespace mgmoments::samplers {
namespace {

/// Of the cells (a, b <= a).
struct RowAccuracy {
  double pairs = 0;
  double error_sum = 0;
  double max_error = 0;
  double max_rhat = 1;
};

void add_shape(CellReader& cell, double chains, std::size_t a, std::size_t b, Summary& summary) {
  const MeanWithError chi = cell.chi();
  summary.moments.chi(a, b) = chi.mean;
  summary.standard_errors.chi(a, b) = std::sqrt(chi.variance);

  const MeanWithError variance = cell.variance();
  const double sigma = std::sqrt(variance.mean);
  const double error = std::sqrt(variance.variance);
  summary.moments.sigma(a, b) = sigma;
  // error / 2 sigma, in a form that holds at sigma = 0 too.
  summary.standard_errors.sigma(a, b) =
      error > 0 ? error / (sigma + std::sqrt(variance.mean + error)) : 0;

  const double samples = effective_samples(cell.omega(), variance.mean);
  summary.effective_samples(a, b) = samples;
  // The plain means of a rare entry say nothing, so the chains' corrected means stand in.
  summary.rhat(a, b) = cell.has_varied() ? cell.rhat() : std::sqrt(1 + chains / samples);
}

RowAccuracy summarize_row(const Problem& problem, CellReader& cell, double chains, std::size_t a,
                          Detail detail, Summary& summary) {
  RowAccuracy row;
  for (std::size_t b = 0; b <= a; ++b) {
    const auto pairs = static_cast<double>(problem.space.pair_count(a, b));
    if (pairs == 0) continue;
    cell.read(a, b);
    const double omega = cell.omega().mean;
    const double error = std::sqrt(cell.omega().variance);
    summary.moments.omega(a, b) = omega;
    summary.standard_errors.omega(a, b) = error;
    // Where the degrees allow a choice, every pair is joined in some graph.
    const double relative = omega > 0 ? error / omega : std::numeric_limits<double>::infinity();
    row.pairs += pairs;
    row.error_sum += pairs * relative;
    row.max_error = std::max(row.max_error, relative);
    if (cell.has_varied()) row.max_rhat = std::max(row.max_rhat, cell.rhat());
    if (detail == Detail::kEverything) add_shape(cell, chains, a, b, summary);
  }
  return row;
}

}  // namespace

Summarizer::Summarizer(const Problem& problem, const Design& design)
    : problem_(problem), heavy_(design.heavy) {
  if (design.controls) model_.emplace(problem, heavy_);
}

Summary Summarizer::summarize(std::span<const Tally> tallies, std::uint64_t draws, Detail detail,
                              int threads) const {
  const std::size_t classes = problem_.class_count();
  const auto chains = static_cast<double>(tallies.size() * tallies.front().shape().chains);
  std::optional<RowCorrection> correction;
  if (model_) correction.emplace(problem_, *model_, tallies, draws, threads);

  Summary summary;
  summary.moments.omega = summary.standard_errors.omega = ClassMatrix(classes, kNoPair);
  if (detail == Detail::kEverything) {
    summary.moments.chi = summary.moments.sigma = summary.moments.omega;
    summary.standard_errors = summary.moments;
    summary.rhat = summary.effective_samples = summary.moments.omega;
  }
  std::vector<RowAccuracy> rows(classes);
  parallel_for(classes, threads, [&](std::size_t index) {
    const std::size_t a = classes - 1 - index;  // the longest rows first
    CellReader cell(problem_, heavy_, model_ ? &*model_ : nullptr,
                    correction ? &*correction : nullptr, tallies, draws);
    rows[a] = summarize_row(problem_, cell, chains, a, detail, summary);
  });

  RowAccuracy all;
  for (const RowAccuracy& row : rows) {
    all = {all.pairs + row.pairs, all.error_sum + row.error_sum,
           std::max(all.max_error, row.max_error), std::max(all.max_rhat, row.max_rhat)};
  }
  summary.accuracy = {all.error_sum / all.pairs, all.max_error};
  summary.max_rhat = all.max_rhat;
  return summary;
}

}  // namespace mgmoments::samplers
