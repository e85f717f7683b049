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

/// Sums over the node pairs of each two bins that have omega > 0, as the error measures take them:
/// of 1, of omega, of se / omega, and of each estimate's relative error.
PairTable<std::vector<double>> map_cell_sums(const CaseMoments& moments,
                                             const std::vector<ClassBin>& bins) {
  const Result& truth = moments.truth;
  std::vector<std::size_t> bin_of(truth.space.class_count());
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    for (std::size_t c = bins[bin].begin; c < bins[bin].end; ++c) bin_of[c] = bin;
  }
  PairTable cells(bins.size(), std::vector<double>(3 + moments.estimates.size()));
  const ClassPairs geometry = truth.space.pairs();
  geometry.for_each([&](std::size_t a, std::size_t b) {
    const double omega = truth.moments.omega(a, b);
    if (!(omega > 0) || bins.empty()) return;
    const auto pairs = static_cast<double>(geometry.count(a, b));
    std::vector<double>& sums = cells(bin_of[a], bin_of[b]);
    sums[0] += pairs;
    sums[1] += pairs * omega;
    if (truth.sampling) sums[2] += pairs * truth.sampling->standard_errors.omega(a, b) / omega;
    for (std::size_t e = 0; e < moments.estimates.size(); ++e) {
      sums[3 + e] += pairs * (moments.estimates[e].moments.omega(a, b) - omega) / omega;
    }
  });
  return cells;
}

}  // namespace

FigureTables error_map_tables(const CaseMoments& moments) {
  const DegreeSequence& degrees = moments.truth.space;
  const std::vector<ClassBin> bins = bin_classes(degrees, kMaxMapBins);

  FigureTable cells{"error_map", {"bin_a", "bin_b", "omega", "relative_se"}};
  for (const NamedMoments& estimate : moments.estimates) {
    cells.columns.push_back("error_" + estimate.name);
  }
  const auto all_sums = map_cell_sums(moments, bins);
  for (std::size_t a = 0; a < bins.size(); ++a) {
    for (std::size_t b = a; b < bins.size(); ++b) {
      const std::vector<double>& sums = all_sums(a, b);
      if (sums[0] == 0) continue;
      Row& row = cells.rows.emplace_back(Row{a, b});
      for (const double sum : std::span(sums).subspan(1)) row.emplace_back(sum / sums[0]);
    }
  }
  return {map_bin_table(degrees, bins), std::move(cells)};
}

}  // namespace mgmoments::bench::report
