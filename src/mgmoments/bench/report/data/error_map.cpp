#include <cmath>

#include "mgmoments/bench/report/data/result_tables.hpp"
#include "mgmoments/bench/report/data/thinning.hpp"

namespace mgmoments::bench::report {
namespace {

FigureTable map_bin_table(const DegreeSequence& degrees, const std::vector<ClassBin>& bins) {
  FigureTable table{"error_map_bins", {"bin", "degree_from", "degree_to", "nodes"}};
  const auto& classes = degrees.classes();
  for (const ClassBin& bin : bins) {
    std::size_t nodes = 0;
    for (std::size_t c = bin.begin; c < bin.end; ++c) nodes += classes[c].size;
    table.rows.push_back(
        {table.rows.size(), classes[bin.begin].degree, classes[bin.end - 1].degree, nodes});
  }
  return table;
}

/// Means over the node pairs of two bins that have omega > 0, as the error measures take them:
/// of omega, of se / omega, and of each estimate's relative error. Empty if there is no such pair.
std::vector<double> map_cell_means(const CaseMoments& moments, const ClassBin& low,
                                   const ClassBin& high) {
  const Result& truth = moments.truth;
  std::vector<double> sums(2 + moments.estimates.size());
  double total = 0;
  for (std::size_t b = high.begin; b < high.end; ++b) {
    for (std::size_t a = low.begin; a < low.end && a <= b; ++a) {
      const auto pairs = static_cast<double>(truth.space.pair_count(a, b));
      const double omega = truth.moments.omega(a, b);
      if (pairs == 0 || !(omega > 0)) continue;
      total += pairs;
      sums[0] += pairs * omega;
      if (truth.sampling) sums[1] += pairs * truth.sampling->standard_errors.omega(a, b) / omega;
      for (std::size_t e = 0; e < moments.estimates.size(); ++e) {
        sums[2 + e] += pairs * (moments.estimates[e].moments.omega(a, b) - omega) / omega;
      }
    }
  }
  if (total == 0) return {};
  for (double& sum : sums) sum /= total;
  return sums;
}

}  // namespace

FigureTables error_map_tables(const CaseMoments& moments) {
  const DegreeSequence& degrees = moments.truth.space;
  const std::vector<ClassBin> bins = bin_classes(degrees, kMaxMapBins);

  FigureTable cells{"error_map", {"bin_a", "bin_b", "omega", "relative_se"}};
  for (const NamedMoments& estimate : moments.estimates) {
    cells.columns.push_back("error_" + estimate.name);
  }
  for (std::size_t a = 0; a < bins.size(); ++a) {
    for (std::size_t b = a; b < bins.size(); ++b) {
      const std::vector<double> means = map_cell_means(moments, bins[a], bins[b]);
      if (means.empty()) continue;
      Row& row = cells.rows.emplace_back(Row{a, b});
      row.insert(row.end(), means.begin(), means.end());
    }
  }
  return {map_bin_table(degrees, bins), std::move(cells)};
}

}  // namespace mgmoments::bench::report
