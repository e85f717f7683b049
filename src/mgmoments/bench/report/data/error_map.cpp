#include <cmath>

#include "mgmoments/bench/report/data/result_tables.hpp"
#include "mgmoments/bench/report/data/thinning.hpp"

namespace mgmoments::bench::report {
namespace {

/// One axis of the map.
struct MapAxis {
  explicit MapAxis(const Side& of)
      : side(of),
        bins(bin_classes(side.degrees, kMaxMapBins)),
        bin_of_class(side.degrees.class_count()) {
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
      for (std::size_t c = bins[bin].begin; c < bins[bin].end; ++c) bin_of_class[c] = bin;
    }
  }

  std::size_t bin_of(Degree degree) const { return bin_of_class[side.class_of(degree)]; }

  void add_rows(FigureTable& table) const {
    const auto& classes = side.degrees.classes();
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
      const auto [begin, end] = bins[bin];
      std::size_t nodes = 0;
      for (std::size_t c = begin; c < end; ++c) nodes += classes[c].size;
      table.rows.push_back({bin, classes[begin].degree, classes[end - 1].degree, nodes, side.name});
    }
  }

  const Side& side;
  std::vector<ClassBin> bins;
  std::vector<std::size_t> bin_of_class;
};

/// Sums over the node pairs of each two bins that have omega > 0, as the error measures take them:
/// of 1, of omega, of se / omega, and of each estimate's relative error. An undirected model's
/// loops have one more row.
PairTable<std::vector<double>> map_cell_sums(const CaseMoments& moments, const MapAxis& rows,
                                             const MapAxis& columns) {
  const Result& truth = moments.truth;
  PairTable cells(
      PairLayout{.side = rows.bins.size() + 1, .first_row = 0, .columns = columns.bins.size()},
      std::vector<double>(3 + moments.estimates.size()));
  const ClassPairs geometry = truth.space.pairs();
  geometry.for_each([&](std::size_t a, std::size_t b) {
    const double omega = truth.moments.omega(a, b);
    if (!(omega > 0) || columns.bins.empty()) return;
    const auto pairs = static_cast<double>(geometry.count(a, b));
    const auto [row, column] = cell_degrees(truth.space, a, b);
    std::vector<double>& sums = cells(
        is_loop_cell(truth.space, a) ? rows.bins.size() : rows.bin_of(row), columns.bin_of(column));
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
  const std::vector<Side> sides = sides_of(moments.truth.space);
  const MapAxis rows(sides.front());
  const MapAxis columns(sides.back());
  FigureTable bins{"error_map_bins", {"bin", "degree_from", "degree_to", "nodes", "side"}};
  rows.add_rows(bins);
  if (sides.size() > 1) columns.add_rows(bins);

  FigureTable cells{"error_map", {"bin_a", "bin_b", "omega", "relative_se"}};
  for (const NamedMoments& estimate : moments.estimates) {
    cells.columns.push_back("error_" + estimate.name);
  }
  FigureTable loops{"error_map_loops", cells.columns};
  const auto all_sums = map_cell_sums(moments, rows, columns);
  for (std::size_t a = 0; a <= rows.bins.size(); ++a) {
    for (std::size_t b = 0; b < columns.bins.size(); ++b) {
      const std::vector<double>& sums = all_sums(a, b);
      if (sums[0] == 0) continue;
      Row& row = a < rows.bins.size() ? cells.rows.emplace_back(Row{a, b})
                                      : loops.rows.emplace_back(Row{b, b});
      for (const double sum : std::span(sums).subspan(1)) row.emplace_back(sum / sums[0]);
    }
  }
  return {std::move(bins), std::move(cells), std::move(loops)};
}

}  // namespace mgmoments::bench::report
