#include "mgmoments/bench/scoring/scores.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/samplers/statistics/cell_correlation.hpp"
#include "mgmoments/samplers/statistics/diagnostics.hpp"

namespace mgmoments::bench {
namespace {

std::optional<MomentScore> moment_score(const Result& truth, const Submission& submission,
                                        ClassMatrix Moments::* moment) {
  const auto errors = moment_errors(truth, submission, moment);
  if (!errors) return std::nullopt;
  MomentScore scored{*errors};
  if (!errors->resolving_factor || !truth.sampling) return scored;
  const double factor = *errors->resolving_factor;
  const double reached = truth.sampling->accuracy.mean_error;
  if (!std::isfinite(reached)) return scored;  // some pair has not been seen
  if (reached > 0) {
    scored.resolving_accuracy = factor * reached;
  } else {
    // The degrees fix omega, so only more draws, and no accuracy, can sharpen chi and sigma.
    const auto draws = static_cast<double>(most_draws(*truth.sampling));
    scored.resolving_draws = std::llround(std::ceil(draws / (factor * factor)));
  }
  return scored;
}

/// Its chains may then share a bias, of which its standard errors know nothing.
bool stopped_in_warm_up(const Result& truth) {
  return !truth.converged && truth.sampling && truth.sampling->streams.front().draws == 0;
}

/// A pair that was never seen has an error that no measure takes in, and chains that have not
/// mixed have standard errors that are too small.
bool bounds_nothing(const Result& truth) {
  if (!truth.sampling) return false;
  const Sampling& sampling = *truth.sampling;
  return stopped_in_warm_up(truth) || !std::isfinite(sampling.accuracy.max_error) ||
         (!sampling.history.empty() && sampling.history.back().max_rhat > samplers::kMostRhat);
}

/// A truth records that for omega alone, which in a simple graph is chi.
std::optional<double> independent_cells_of(const Result& truth, ClassMatrix Moments::* moment) {
  const auto found = truth.indicators.find(samplers::kIndependentCells);
  const bool is_omega =
      moment == &Moments::omega || (moment == &Moments::chi && truth.space.model().is_simple());
  if (!is_omega || found == truth.indicators.end() || !(found->second >= 1)) return std::nullopt;
  return found->second;
}

}  // namespace

std::uint64_t most_draws(const Sampling& sampling) {
  return std::ranges::max(sampling.streams, {}, &StreamRange::draws).draws;
}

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
  if (truth.space.model() != space.model()) {
    throw InputError("{} is the truth of the {}, and the input's model is the {}", path.string(),
                     truth.space.model().words(), space.model().words());
  }
  if (truth.space != space) {
    throw InputError("{} is the truth of other degrees than the input's", path.string());
  }
  return truth;
}

Network network_of(const Result& result) {
  return {result.labels, result.space, std::nullopt, result.provenance};
}

CaseHeading heading_of(std::string name, const Network& network) {
  const GraphSpace& space = network.space;
  const Provenance& source = network.provenance;
  const auto rows = static_cast<double>(space.row_count());
  const auto columns = static_cast<double>(space.column_count());
  const Model& model = space.model();
  const double ordered = rows * (columns - (model.is_bipartite() ? 0 : 1));
  const double pairs = ordered / (model.is_undirected() ? 2 : 1) + (model.has_loops() ? rows : 0);
  CaseHeading heading{.name = std::move(name),
                      .model = space.model(),
                      .nodes = space.node_count(),
                      .edges = static_cast<std::uint64_t>(space.edge_count()),
                      .classes = space.class_count(),
                      .max_degree = static_cast<std::uint64_t>(space.max_degree()),
                      .density = static_cast<double>(space.edge_count()) / pairs,
                      .source = {source.name, source.reading, source.credit}};
  if (model.is_bipartite()) {
    heading.rows = space.row_count();
    heading.columns = space.column_count();
  }
  return heading;
}

double noise_floor_of(const Result& truth) {
  if (!truth.sampling) return 0;
  // An accuracy leaves out the pairs that the model fixes, and errors take them in.
  const ClassMatrix& omega = truth.moments.omega;
  const auto own = measure_errors(truth.space, omega, truth.sampling->standard_errors.omega, omega,
                                  Indexing::kByClass);
  const double mean_se = truth.sampling->accuracy.mean_error;
  return own && std::isfinite(mean_se) ? own->noise_floor : noise_floor(mean_se);
}

TruthSummary summary_of(const Result& truth) {
  TruthSummary summary{.sampler = truth.method,
                       .noise_floor = noise_floor_of(truth),
                       .wall_seconds = truth.wall_seconds,
                       .cpu_seconds = truth.cpu_seconds,
                       .converged = truth.converged,
                       .notes = truth.notes};
  if (!truth.sampling) return summary;
  const Sampling& sampling = *truth.sampling;
  summary.mean_se = sampling.accuracy.mean_error;
  summary.max_se = sampling.accuracy.max_error;
  std::uint64_t& chains = summary.chains.emplace();
  for (const StreamRange& stream : sampling.streams) chains += stream.chains;
  summary.draws = most_draws(sampling);
  if (!sampling.history.empty()) summary.max_rhat = sampling.history.back().max_rhat;
  return summary;
}

std::optional<Errors> moment_errors(const Result& truth, const Submission& submission,
                                    ClassMatrix Moments::* moment) {
  const bool by_node = !submission.by_node.omega.empty();
  const auto& estimate = (by_node ? submission.by_node : submission.result.moments).*moment;
  if (estimate.empty() || (truth.moments.*moment).empty()) return std::nullopt;
  const ClassMatrix exact;
  auto errors = measure_errors(truth.space, truth.moments.*moment,
                               truth.sampling ? truth.sampling->standard_errors.*moment : exact,
                               estimate, by_node ? Indexing::kByNode : Indexing::kByClass,
                               independent_cells_of(truth, moment));
  if (!errors || !bounds_nothing(truth)) return errors;
  for (const auto measure : kMeasures) ((*errors).*measure).bound = kUnknown;
  if (stopped_in_warm_up(truth)) {
    for (const auto measure : kMeasures) (*errors).*measure = {((*errors).*measure).value};
    errors->resolving_factor.reset();
  }
  return errors;
}

Outcome<Score> score(const Result& truth, const Submission& submission) {
  const auto omega = moment_score(truth, submission, &Moments::omega);
  if (!omega) return Failure{"the truth has no positive entry to score", true};
  if (!std::isfinite(omega->errors.mean.value)) {
    throw std::runtime_error("its omega is not finite everywhere");
  }
  return Score{.omega = *omega,
               .chi = moment_score(truth, submission, &Moments::chi),
               .sigma = moment_score(truth, submission, &Moments::sigma),
               .wall_seconds = submission.result.wall_seconds,
               .cpu_seconds = submission.result.cpu_seconds,
               .by_node = !submission.by_node.omega.empty(),
               .notes = submission.result.notes};
}

}  // namespace mgmoments::bench
