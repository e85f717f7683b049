#include <algorithm>

#include "mgmoments/bench/report/data/result_tables.hpp"
#include "mgmoments/bench/report/data/thinning.hpp"

namespace mgmoments::bench::report {
namespace {

FigureTable degree_table(const DegreeSequence& degrees) {
  std::vector<double> values;
  std::vector<double> counts;
  for (const DegreeClass& members : degrees.classes()) {
    values.push_back(static_cast<double>(members.degree));
    counts.push_back(static_cast<double>(members.size));
  }
  return {"degrees", {"from", "to", "nodes", "share_at_least"}, tail_rows(values, counts)};
}

FigureTable beta_table(const CaseMoments& moments) {
  constexpr std::size_t kMaxDegrees = 120;
  const Result& truth = moments.truth;
  std::vector<const std::vector<double>*> series{&truth.moments.beta};
  FigureTable table{"beta", {"degree", "beta"}};
  for (const NamedMoments& estimate : moments.estimates) {
    if (estimate.moments.beta.empty()) continue;
    table.columns.push_back("beta_" + estimate.name);
    series.push_back(&estimate.moments.beta);
  }
  for (const ClassBin& bin : bin_classes(truth.space, kMaxDegrees)) {
    const std::size_t last = bin.end - 1;
    Row& row = table.rows.emplace_back(Row{truth.space.classes()[last].degree});
    for (const auto* beta : series) row.push_back(beta->empty() ? Cell() : Cell((*beta)[last]));
  }
  return table;
}

/// beta_i beta_j / sum(beta), from the ground truth's own beta.
ClassMatrix beta_products(const Result& truth) {
  const std::vector<double>& beta = truth.moments.beta;
  double sum = 0;
  for (std::size_t c = 0; c < beta.size(); ++c) {
    sum += beta[c] * static_cast<double>(truth.space.classes()[c].size);
  }
  if (beta.empty()) return {};
  return truth.space.pairs().tabulate(
      [&](std::size_t a, std::size_t b) { return beta[a] * beta[b] / sum; });
}

/// Appends rows of `lead`, then the two degrees, x, y and the node pairs.
void add_scatter(FigureTable& table, const Row& lead, const DegreeSequence& degrees,
                 const ClassMatrix& x, const ClassMatrix& y) {
  for (const ScatterPoint& point : thin_scatter(degrees, x, y)) {
    Row& row = table.rows.emplace_back(lead);
    row.insert(row.end(), {degrees.classes()[point.class_a].degree,
                           degrees.classes()[point.class_b].degree, point.x, point.y, point.pairs});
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

  FigureTable chi{"chi", {"degree_a", "degree_b", "beta_product", "chi", "pairs"}};
  add_scatter(chi, {}, degrees, beta_products(moments.truth), truth.chi);

  FigureTable omega{"omega", {"degree_a", "degree_b", "chi", "omega", "pairs"}};
  FigureTable beta = beta_table(moments);
  if (moments.truth.space.model().is_simple()) {
    beta.rows.clear();  // beta is then the degree, and omega is chi
  } else {
    add_scatter(omega, {}, degrees, truth.chi, truth.omega);
  }

  FigureTable sigma{"sigma", {"estimator", "degree_a", "degree_b", "estimate", "sigma", "pairs"}};
  for (const NamedMoments& estimate : moments.estimates) {
    add_scatter(sigma, {estimate.name}, degrees, estimate.moments.sigma, truth.sigma);
  }
  return {degree_table(degrees), weights, omegas, beta, chi, omega, sigma};
}

}  // namespace mgmoments::bench::report
