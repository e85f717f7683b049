#include <algorithm>
#include <cmath>

#include "mgmoments/bench/report/data/result_tables.hpp"
#include "mgmoments/bench/report/data/thinning.hpp"

namespace mgmoments::bench::report {
namespace {

FigureTable degree_table(const std::vector<Side>& sides) {
  FigureTable table{"degrees", {"from", "to", "nodes", "share_at_least", "side"}};
  for (const Side& side : sides) {
    std::vector<double> values;
    std::vector<double> counts;
    for (const DegreeClass& members : side.degrees.classes()) {
      values.push_back(static_cast<double>(members.degree));
      counts.push_back(static_cast<double>(members.size));
    }
    for (Row& row : tail_rows(values, counts))
      table.rows.emplace_back(std::move(row)).emplace_back(side.name);
  }
  return table;
}

/// For each class of a side, one of the margins that have its degree.
std::vector<std::size_t> margins_on(const DegreeSequence& degrees, const Side& side) {
  const ClassPairs pairs = degrees.pairs();
  const bool of_columns = side.name == "column";
  const std::size_t first = of_columns ? degrees.first_column() : 0;
  std::vector<std::size_t> margins(side.degrees.class_count());
  for (std::size_t place = 0; place < side.degrees.node_count(); ++place) {
    const std::size_t own = degrees.class_of(first + place);
    margins[side.degrees.class_of(place)] = pairs.margins_of(own, own)[of_columns ? 1 : 0];
  }
  return margins;
}

FigureTable beta_table(const CaseMoments& moments, const std::vector<Side>& sides) {
  constexpr std::size_t kMaxDegrees = 120;
  const Result& truth = moments.truth;
  std::vector<const std::vector<double>*> series{&truth.moments.beta};
  FigureTable table{"beta", {"degree", "beta"}};
  for (const NamedMoments& estimate : moments.estimates) {
    if (estimate.moments.beta.size() != truth.space.pairs().margin_count()) continue;
    table.columns.push_back("beta_" + estimate.name);
    series.push_back(&estimate.moments.beta);
  }
  table.columns.emplace_back("side");
  for (const Side& side : sides) {
    const std::vector<std::size_t> margins = margins_on(truth.space, side);
    for (const ClassBin& bin : bin_classes(side.degrees, kMaxDegrees)) {
      const std::size_t last = bin.end - 1;
      Row& row = table.rows.emplace_back(Row{side.degrees.classes()[last].degree});
      for (const auto* beta : series) {
        row.emplace_back(beta->empty() ? std::nan("") : (*beta)[margins[last]]);
      }
      row.emplace_back(side.name);
    }
  }
  return table;
}

/// beta_i beta_j / sum(beta) over one side, from the ground truth's own beta. Loops have none.
ClassMatrix beta_products(const Result& truth) {
  const std::vector<double>& beta = truth.moments.beta;
  if (beta.empty()) return {};
  const ClassPairs pairs = truth.space.pairs();
  double sum = 0;
  for (std::size_t margin = 0; margin < beta.size(); ++margin) {
    sum += beta[margin] * static_cast<double>(pairs.margin(margin).size);
  }
  if (!truth.space.model().is_undirected()) sum /= 2;
  return pairs.tabulate([&](std::size_t a, std::size_t b) {
    const auto [row, column] = pairs.margins_of(a, b);
    return is_loop_cell(truth.space, a) ? kNoPair : beta[row] * beta[column] / sum;
  });
}

/// Appends rows of `lead`, then the two degrees, x, y, the node pairs and whether they are loops.
void add_scatter(FigureTable& table, const Row& lead, const DegreeSequence& degrees,
                 const ClassMatrix& x, const ClassMatrix& y) {
  for (const ScatterPoint& point : thin_scatter(degrees, x, y)) {
    const auto [first, second] = cell_degrees(degrees, point.a, point.b);
    Row& row = table.rows.emplace_back(lead);
    row.insert(row.end(),
               {first, second, point.x, point.y, point.pairs, is_loop_cell(degrees, point.a)});
  }
}

}  // namespace

FigureTables moment_tables(const CaseMoments& moments, const ObservedWeights& observed) {
  const DegreeSequence& degrees = moments.truth.space;
  const Moments& truth = moments.truth.moments;

  const std::vector<std::string> tail_columns{"from", "to", "pairs", "share_at_least"};
  FigureTable weights{"weights", tail_columns, tail_rows(observed.weights, observed.pairs)};
  FigureTable omegas{"omegas", tail_columns};
  if (weights.rows.empty()) {
    omegas.rows = tail_rows(truth.omega.cells(), pair_counts(degrees).cells());
  }

  FigureTable chi{"chi", {"degree_a", "degree_b", "beta_product", "chi", "pairs", "loop"}};
  if (!degrees.model().is_stubs())
    add_scatter(chi, {}, degrees, beta_products(moments.truth), truth.chi);

  FigureTable omega{"omega", {"degree_a", "degree_b", "chi", "omega", "pairs", "loop"}};
  const std::vector<Side> sides = sides_of(degrees);
  FigureTable beta = beta_table(moments, sides);
  if (moments.truth.space.model().is_simple()) {
    beta.rows.clear();  // beta is then the degree, and omega is chi
  } else {
    add_scatter(omega, {}, degrees, truth.chi, truth.omega);
  }

  FigureTable sigma{"sigma",
                    {"estimator", "degree_a", "degree_b", "estimate", "sigma", "pairs", "loop"}};
  for (const NamedMoments& estimate : moments.estimates) {
    add_scatter(sigma, {estimate.name}, degrees, estimate.moments.sigma, truth.sigma);
  }
  return {degree_table(sides), weights, omegas, beta, chi, omega, sigma};
}

}  // namespace mgmoments::bench::report
