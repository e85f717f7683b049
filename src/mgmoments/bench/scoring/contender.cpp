#include "mgmoments/bench/scoring/contender.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "mgmoments/bench/scoring/errors.hpp"
#include "mgmoments/bench/scoring/matrix_builder.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/core/version.hpp"
#include "mgmoments/runs/best_estimate.hpp"

namespace mgmoments::bench {
namespace {

double misfit(const std::vector<double>& row_sums, const std::vector<Degree>& degrees) {
  double sum = 0;
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    sum += std::abs(row_sums[i] - static_cast<double>(degrees[i]));
  }
  return sum;
}

/// A good estimate with its nodes shuffled would otherwise score as a bad one, without a word.
void require_node_order(const DegreeSequence& sequence, const PairTable<double>& omega) {
  std::vector<Degree> degrees = sequence.degrees();
  std::vector<double> row_sums(degrees.size());
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      row_sums[i] += omega(i, j);
      row_sums[j] += omega(i, j);
    }
  }
  const double as_given = misfit(row_sums, degrees);
  std::ranges::sort(row_sums);
  std::ranges::sort(degrees);
  const auto total = static_cast<double>(sequence.degree_sum());
  if (as_given > 0.1 * total && as_given > 3 * misfit(row_sums, degrees)) {
    throw BadMatrix(
        "its row sums fit the degrees only in another order: keep the order of the input's nodes, "
        "or label the rows and columns");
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
  return {runs::estimate(network, name, estimators, silent)};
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
  constexpr double kUntimed = std::numeric_limits<double>::quiet_NaN();
  return {Result{.labels = network.labels,
                 .space = network.space,
                 .provenance = network.provenance,
                 .method = {},
                 .moments = std::move(moments),
                 .wall_seconds = kUntimed,
                 .cpu_seconds = kUntimed,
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
