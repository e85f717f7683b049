#include "mgmoments/bench/scoring/scores.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "mgmoments/io/results/result_file.hpp"

namespace mgmoments::bench {
namespace {

double largest_finite(const ClassMatrix& matrix) {
  double largest = kNoPair;
  for (const double value : matrix.cells()) {
    if (std::isfinite(value)) largest = std::fmax(largest, value);
  }
  return largest;
}

std::uint64_t most_draws(const Sampling& sampling) {
  return std::ranges::max(sampling.streams, {}, &StreamRange::draws).draws;
}

nlohmann::ordered_json errors_json(const Errors& errors, const Result& truth) {
  nlohmann::ordered_json json{{"mean_error", errors.mean},
                              {"max_error", errors.max},
                              {"mass_error", errors.mass},
                              {"noise_floor", errors.noise_floor},
                              {"resolved", errors.mean_resolved},
                              {"max_resolved", errors.max_resolved},
                              {"mass_resolved", errors.mass_resolved}};
  if (!errors.resolving_factor) return json;
  const double factor = *errors.resolving_factor;
  const double reached = truth.sampling->accuracy.mean_error;
  if (!std::isfinite(reached)) return json;  // some pair has not been seen
  if (reached > 0) {
    json["resolving_accuracy"] = factor * reached;
  } else {
    // The degrees fix omega, so only more draws, and no accuracy, can sharpen chi and sigma.
    const auto draws = static_cast<double>(most_draws(*truth.sampling));
    json["resolving_draws"] = std::llround(std::ceil(draws / (factor * factor)));
  }
  return json;
}

/// Its chains may then share a bias, of which its standard errors know nothing.
bool stopped_in_warm_up(const Result& truth) {
  return !truth.converged && truth.sampling && truth.sampling->streams.front().draws == 0;
}

/// An outside project's estimator may give anything.
void require_class_sides(const Moments& moments, std::size_t classes) {
  for (const MomentField& field : kMomentFields) {
    const std::size_t side = (moments.*field.matrix).side();
    if (side == classes || (side == 0 && field.matrix != &Moments::omega)) continue;
    throw InputError("its {0} is {1} x {1}, but there are {2} distinct degrees", field.name, side,
                     classes);
  }
}

}  // namespace

void require_truth(const Result& result, std::string_view source) {
  if (!result.sampling &&
      !estimators::method_has(result.method, &estimators::Estimator::is_exact)) {
    throw InputError("{} holds an estimate by {}, not a ground truth: `sample` makes one", source,
                     result.method);
  }
}

Result read_truth(const std::filesystem::path& path, const GraphSpace& space) {
  Result truth = io::read_result(path);
  require_truth(truth, path.string());
  if (truth.space != space) {
    throw InputError("{} is the truth of other degrees than the input's", path.string());
  }
  return truth;
}

Network network_of(const Result& result) {
  return {result.labels, result.space, std::nullopt, result.provenance};
}

nlohmann::ordered_json case_json(std::string_view name, const Network& network) {
  const GraphSpace& space = network.space;
  const Provenance& source = network.provenance;
  const auto nodes = static_cast<double>(space.node_count());
  return {
      {"name", name},
      {"status", "not_run"},
      {"nodes", space.node_count()},
      {"edges", space.edge_count()},
      {"classes", space.class_count()},
      {"max_degree", space.max_degree()},
      {"density", static_cast<double>(space.degree_sum()) / (nodes * (nodes - 1))},
      {"source", {{"name", source.name}, {"reading", source.reading}, {"credit", source.credit}}}};
}

nlohmann::ordered_json truth_json(const Result& truth) {
  const Accuracy accuracy = truth.sampling ? truth.sampling->accuracy : Accuracy{0, 0};
  nlohmann::ordered_json json{{"sampler", truth.method},
                              {"mean_se", accuracy.mean_error},
                              {"max_se", accuracy.max_error},
                              {"noise_floor", noise_floor(accuracy.mean_error)},
                              {"wall_seconds", truth.wall_seconds},
                              {"cpu_seconds", truth.cpu_seconds},
                              {"converged", truth.converged}};
  if (truth.sampling) {
    std::uint64_t chains = 0;
    for (const StreamRange& stream : truth.sampling->streams) chains += stream.chains;
    json["chains"] = chains;
    json["draws"] = most_draws(*truth.sampling);
    json["max_rhat"] = largest_finite(truth.sampling->rhat);
  }
  json["notes"] = truth.notes;
  return json;
}

std::optional<Errors> moment_errors(const Result& truth, const Submission& submission,
                                    ClassMatrix Moments::* moment) {
  const bool by_node = !submission.by_node.omega.empty();
  const auto& estimate = (by_node ? submission.by_node : submission.result.moments).*moment;
  if (estimate.empty() || (truth.moments.*moment).empty()) return std::nullopt;
  const ClassMatrix exact;
  auto errors = measure_errors(truth.space, truth.moments.*moment,
                               truth.sampling ? truth.sampling->standard_errors.*moment : exact,
                               estimate, by_node ? Indexing::kByNode : Indexing::kByClass);
  if (errors && stopped_in_warm_up(truth)) {
    errors->mean_resolved = errors->max_resolved = errors->mass_resolved = false;
    errors->resolving_factor.reset();
  }
  return errors;
}

nlohmann::ordered_json score_json(const Result& truth, const Submission& submission) {
  require_class_sides(submission.result.moments, truth.space.class_count());
  const auto omega = moment_errors(truth, submission, &Moments::omega);
  if (!omega) return {{"error", "the truth has no positive entry to score"}, {"skipped", true}};
  if (!std::isfinite(omega->mean)) throw std::runtime_error("its omega is not finite everywhere");
  nlohmann::ordered_json json = errors_json(*omega, truth);
  for (const MomentField& field : kMomentFields) {
    if (field.matrix == &Moments::omega) continue;
    if (const auto errors = moment_errors(truth, submission, field.matrix)) {
      json[std::string(field.name)] = errors_json(*errors, truth);
    }
  }
  json["wall_seconds"] = submission.result.wall_seconds;
  json["cpu_seconds"] = submission.result.cpu_seconds;
  json["by_node"] = !submission.by_node.omega.empty();
  json["notes"] = submission.result.notes;
  return json;
}

nlohmann::ordered_json score_or_error(const std::function<nlohmann::ordered_json()>& score) {
  try {
    return score();
  } catch (const Interrupted&) {
    throw;
  } catch (const estimators::TooLarge& refusal) {
    return {{"error", refusal.what()}, {"skipped", true}};
  } catch (const std::exception& failure) {
    return {{"error", failure.what()}, {"skipped", false}};
  }
}

const char* case_status(const nlohmann::ordered_json& estimators, bool truth_fell_short) {
  for (const auto& entry : estimators) {
    if (entry.contains("error") && entry.at("skipped") == false) return "failed";
  }
  return truth_fell_short ? "unconverged" : "done";
}

}  // namespace mgmoments::bench
