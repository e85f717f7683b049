#include "mgmoments/analysis/null_model.hpp"

#include <cmath>
#include <filesystem>
#include <utility>

#include "mgmoments/estimators/part_estimate.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/runs/best_estimate.hpp"

namespace mgmoments::analysis {
namespace {

std::string degrees_in_brief(const GraphSpace& space) {
  return fmt::format("{} nodes, {} edges, {} distinct degrees up to {}", space.node_count(),
                     space.edge_count(), space.class_count(), space.max_degree());
}

NullModel estimated_or_read(const GraphSpace& space, std::string_view choice,
                            const estimators::Registry& estimators, const Monitor& monitor) {
  if (choice == estimators::kAuto || estimators.contains(choice)) {
    auto [method, estimate] = runs::named_estimate(space, choice, estimators, monitor);
    return {method, method, std::move(estimate)};
  }
  const std::filesystem::path path(choice);
  std::error_code unreadable;
  if (!std::filesystem::exists(path, unreadable)) {
    throw InputError("the null '{}' is neither a result file nor an estimator ({}, {})", choice,
                     estimators::kAuto, fmt::join(estimators.names(), ", "));
  }
  return null_from_result(space, io::read_result(path), path.filename().string());
}

}  // namespace

const Multigraph& observed_graph(const Network& network) {
  if (!network.graph) {
    throw InputError("{} is a bare degree sequence, and this analysis needs the network's edges",
                     network.provenance.name.empty() ? "the input" : network.provenance.name);
  }
  return *network.graph;
}

NullModel choose_null(const Network& network, std::string_view choice,
                      const estimators::Registry& estimators, const Monitor& monitor) {
  observed_graph(network);
  NullModel null = estimated_or_read(network.space, choice, estimators, monitor);
  for (const std::string& note : null.estimate.notes) monitor.note(null.name + ": " + note);
  return null;
}

NullModel null_from_result(const GraphSpace& space, Result result, std::string name) {
  if (result.space.model() != space.model()) {
    throw InputError("{} is for the {}, and the network's model is the {}", name,
                     result.space.model().words(), space.model().words());
  }
  if (result.space.classes() != space.classes()) {
    throw InputError("{} is for other degrees ({}) than the network's ({})", name,
                     degrees_in_brief(result.space), degrees_in_brief(space));
  }
  const ClassMatrix& omega = result.moments.omega;
  space.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (omega.empty() || !std::isfinite(omega(a, b))) {
      const auto [source, target] = space.pairs().classes_of(a, b);
      throw InputError("{} has no omega for the degrees {} and {}: finish its run first", name,
                       space.classes()[target].degree, space.classes()[source].degree);
    }
  });
  if (!result.converged) result.notes.emplace_back("stopped short of the accuracy asked for");
  if (result.sampling && result.converged) {
    result.bounds = std::move(result.sampling->standard_errors);
    for (const MomentField& field : kMomentFields) {
      for (double& bound : (result.bounds.*field.matrix).cells()) {
        bound *= estimators::kStandardErrorsInBound;
      }
    }
  }
  return {std::move(name),
          std::move(result.method),
          {std::move(result.moments),
           std::move(result.indicators),
           std::move(result.notes),
           {},
           std::move(result.bounds)}};
}

ModularityNull modularity_null(const GraphSpace& space, const NullModel& null) {
  return estimators::method_has(null.method, &estimators::Estimator::is_degree_product)
             ? ModularityNull::textbook(space)
             : ModularityNull(space, null.estimate.moments.omega);
}

}  // namespace mgmoments::analysis
