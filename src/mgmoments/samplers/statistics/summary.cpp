#include "mgmoments/samplers/statistics/summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "mgmoments/core/accuracy.hpp"
#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/statistics/cell_correlation.hpp"
#include "mgmoments/samplers/statistics/cell_reader.hpp"

namespace mgmoments::samplers {
namespace {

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
  summary.rhat(a, b) = cell.has_varied() ? cell.rhat() : std::sqrt(1 + chains / samples);
}

}  // namespace

Summary summarize(const Sums& sums, Detail detail, int threads) {
  const GraphSpace& space = sums.model().problem.space;
  const ClassPairs pairs = space.pairs();
  const RowCorrection correction(sums, threads);

  Summary summary;
  const std::array tables{&summary.moments.omega, &summary.standard_errors.omega,
                          &summary.moments.chi,   &summary.standard_errors.chi,
                          &summary.moments.sigma, &summary.standard_errors.sigma,
                          &summary.rhat,          &summary.effective_samples};
  parallel_for(detail == Detail::kOmega ? 2 : tables.size(), threads,
               [&](std::size_t table) { *tables[table] = pairs.table(kNoPair); });
  std::vector<double> max_rhats(pairs.layout().side);
  parallel_for(max_rhats.size(), threads, [&](std::size_t index) {
    const std::size_t row = max_rhats.size() - 1 - index;  // the longest first
    CellReader cell(sums, correction);
    double max_rhat = 1;
    pairs.for_each_in_row(row, [&](std::size_t a, std::size_t b) {
      cell.read(a, b);
      summary.moments.omega(a, b) = cell.omega().mean;
      summary.standard_errors.omega(a, b) = std::sqrt(cell.omega().variance);
      if (cell.has_varied()) max_rhat = std::max(max_rhat, cell.rhat());
      if (detail == Detail::kEverything) {
        add_shape(cell, static_cast<double>(sums.chains()), a, b, summary);
      }
    });
    max_rhats[row] = max_rhat;
  });
  with_threads(threads, [&] {
    summary.accuracy =
        accuracy_reached(space, summary.moments.omega, summary.standard_errors.omega);
  });
  summary.max_rhat = std::ranges::max(max_rhats);
  if (detail == Detail::kEverything) {
    const GroupMeans group_means = [&](std::size_t a, std::size_t b) {
      CellReader cell(sums, correction);
      cell.read(a, b);
      return cell.group_means();
    };
    with_threads(threads, [&] {
      summary.independent_cells = independent_cells(pairs, summary.moments.omega,
                                                    summary.standard_errors.omega, group_means);
    });
  }
  return summary;
}

}  // namespace mgmoments::samplers
