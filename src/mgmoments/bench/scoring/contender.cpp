#include "mgmoments/bench/scoring/contender.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "mgmoments/bench/scoring/errors.hpp"
#include "mgmoments/bench/scoring/matrix_builder.hpp"
#include "mgmoments/bench/scoring/node_pairs.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/core/version.hpp"
#include "mgmoments/runs/best_estimate.hpp"

namespace mgmoments::bench {
namespace {

double misfit(const std::vector<double>& sums, const std::vector<Degree>& degrees) {
  double sum = 0;
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    sum += std::abs(sums[i] - static_cast<double>(degrees[i]));
  }
  return sum;
}

bool fit_only_when_sorted(std::vector<double> sums, std::vector<Degree> degrees) {
  const double as_given = misfit(sums, degrees);
  std::ranges::sort(sums);
  std::ranges::sort(degrees);
  const double total = std::accumulate(degrees.begin(), degrees.end(), 0.0);
  return as_given > 0.1 * total && as_given > 3 * misfit(sums, degrees);
}

/// A good estimate with its nodes shuffled, or transposed, would otherwise score as a bad one,
/// without a word.
void require_node_order(const DegreeSequence& sequence, const PairTable<double>& omega) {
  const bool undirected = sequence.model().is_undirected();
  std::vector<double> row_sums(sequence.row_count());
  std::vector<double> column_sums(sequence.column_count());
  for_each_node_pair(sequence, [&](std::size_t i, std::size_t j, std::size_t, std::size_t) {
    row_sums[i] += omega(i, j);
    (undirected ? row_sums : column_sums)[j] += omega(i, j);
  });
  const std::vector<Degree> rows = sequence.row_degrees();
  const std::vector<Degree> columns = sequence.column_degrees();
  if (!undirected && rows.size() == columns.size()) {
    const double as_given = misfit(row_sums, rows) + misfit(column_sums, columns);
    if (as_given > 0.01 * static_cast<double>(sequence.degree_sum()) &&
        as_given > 3 * (misfit(row_sums, columns) + misfit(column_sums, rows))) {
      throw BadMatrix("it is transposed: its rows sum to the degrees of the columns");
    }
  }
  const bool in_rows = fit_only_when_sorted(row_sums, rows);
  if (in_rows || (!undirected && fit_only_when_sorted(column_sums, columns))) {
    throw BadMatrix(
        "its {} sums fit the degrees only in another order: keep the order of the input's nodes, "
        "or label the rows and columns",
        in_rows ? "row" : "column");
  }
}

/// An outside project's estimator may give anything.
void require_class_layout(const Moments& moments, const DegreeSequence& degrees) {
  for (const MomentField& field : kMomentFields) {
    const ClassMatrix& matrix = moments.*field.matrix;
    if (matrix.layout() == degrees.pairs().layout()) continue;
    if (matrix.empty() && field.matrix != &Moments::omega) continue;
    throw InputError("its {} is no table of the {} classes of degrees: pairs().table() makes one",
                     field.name, degrees.class_count());
  }
}

PairTable<double> packed(const Network& network, std::span<const double> values) {
  MatrixBuilder builder(network, Indexing::kByNode);
  builder.add_rows(values);
  return builder.take();
}

Submission run_class_estimator(const std::string& name, const estimators::Registry& estimators,
                               const Network& network, const Monitor& monitor) {
  const Model& model = network.space.model();
  if (!estimators.at(name).supports(model)) throw OtherModel("it is not for the {}", model.words());
  // A stop that came earlier cut the truth short, and what that reached still gets its scores.
  Monitor silent;
  if (!monitor.stop_requested()) silent.stop_requested = monitor.stop_requested;
  Result result = runs::estimate(network, name, estimators, silent);
  require_class_layout(result.moments, network.space);
  return {std::move(result)};
}

Submission run_node_estimator(const NodeEstimator& estimator, const Network& network) {
  const Stopwatch stopwatch;
  const NodeMatrices matrices = estimator.compute(network);
  const double wall_seconds = stopwatch.wall_seconds();
  const double cpu_seconds = stopwatch.cpu_seconds();
  Moments moments;
  moments.omega = packed(network, matrices.omega);
  if (!matrices.chi.empty()) moments.chi = packed(network, matrices.chi);
  if (!matrices.sigma.empty()) moments.sigma = packed(network, matrices.sigma);
  Submission submission = submission_by_node(network, std::move(moments));
  submission.result.wall_seconds = wall_seconds;
  submission.result.cpu_seconds = cpu_seconds;
  return submission;
}

}  // namespace

Contenders contenders_of(const Methods& methods) {
  Contenders contenders("estimator");
  for (const std::string& name : methods.estimators.names()) {
    contenders.add({name, [&methods, name](const Network& network, const Monitor& monitor) {
                      return run_class_estimator(name, methods.estimators, network, monitor);
                    }});
  }
  for (const NodeEstimator& estimator : methods.node_estimators.entries()) {
    contenders.add({estimator.name, [&estimator](const Network& network, const Monitor&) {
                      return run_node_estimator(estimator, network);
                    }});
  }
  return contenders;
}

Submission submission_by_class(const Network& network, Moments moments) {
  return {Result{.labels = network.labels,
                 .space = network.space,
                 .provenance = network.provenance,
                 .method = {},
                 .moments = std::move(moments),
                 .wall_seconds = kUnknown,
                 .cpu_seconds = kUnknown,
                 .program_version = std::string(program_version()),
                 .indicators = {},
                 .notes = {},
                 .sampling = {}}};
}

Submission submission_by_node(const Network& network, Moments moments) {
  require_node_order(network.space, moments.omega);
  Moments means;
  for (const MomentField& field : kMomentFields) {
    const auto& by_node = moments.*field.matrix;
    if (!by_node.empty()) means.*field.matrix = class_means(network.space, by_node);
  }
  Submission submission = submission_by_class(network, std::move(means));
  submission.by_node = std::move(moments);
  return submission;
}

}  // namespace mgmoments::bench
