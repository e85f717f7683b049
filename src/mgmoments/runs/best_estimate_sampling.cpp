#include "mgmoments/runs/best_estimate_sampling.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "mgmoments/estimators/rare/rare_entries.hpp"
#include "mgmoments/estimators/solver/fit.hpp"
#include "mgmoments/runs/run.hpp"
#include "mgmoments/samplers/starts.hpp"

namespace mgmoments::runs {
namespace {

using estimators::FreePart;
using estimators::PartEstimate;

// Past these, even setting the chains up would take the time.
constexpr std::size_t kMostSampledClasses = 400;
constexpr std::size_t kMostSampledNodes = 20'000;
constexpr double kLeastDraws = 24;
constexpr double kShareForRare = 0.7;
// The samplers' costs can be half of the truth.
constexpr double kCostMargin = 2;
// Bounds that a result shows must hold on thousands of cells, whose errors come from 32 skewed
// sums.
constexpr double kErrorsInShownBound = 5.5;
constexpr double kWarmUpShare = 0.7;
// What the samplers' costs leave out: for each chain's draw, each edge that a simple graph's
// control reads, and each chain's sums of one cell.
constexpr double kDrawOverhead = 500;
constexpr double kControlOfEdge = 12;
constexpr double kSummaryOfCell = 40;

// Nanoseconds, for all the chains.
struct Costs {
  double draw = 0;
  double summary = 0;
};

// Nothing if no sampler takes these degrees.
std::optional<Costs> costs_of(const GraphSpace& space, const SampleOptions& options,
                              const samplers::Registry& samplers) {
  try {
    const Setup setup(space, options, samplers);
    const auto chains = static_cast<double>(setup.chains);
    const auto cells = static_cast<double>(space.pairs().layout().size());
    const double control =
        space.model().is_simple() ? kControlOfEdge * static_cast<double>(space.edge_count()) : 0;
    return Costs{
        chains * (samplers.at(setup.sampler).cost(*setup.problem) + kDrawOverhead + control),
        chains * kSummaryOfCell * cells};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// A simple graph's chi and sigma follow from omega.
void derive_from_presence(const FreePart& part, PartEstimate& estimate) {
  const auto sigma_of = [](double mean) { return std::sqrt(std::max(0.0, mean * (1 - mean))); };
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    const double mean = estimate.moments.omega(a, b);
    const double bound = estimate.bounds.omega(a, b);
    const double rarer = std::min(mean, 1 - mean);
    const double sigma = sigma_of(mean);
    const double reach =
        std::max(sigma - sigma_of(rarer - bound), sigma_of(std::min(rarer + bound, 0.5)) - sigma);
    const double moved = std::abs(sigma - estimate.moments.sigma(a, b));
    estimate.moments.chi(a, b) = mean;
    estimate.moments.sigma(a, b) = sigma;
    estimate.bounds.chi(a, b) = bound;
    estimate.bounds.sigma(a, b) = std::min(reach, estimate.bounds.sigma(a, b) + moved);
  });
  estimate.upper_tail = estimators::presence_tails(estimate.moments.chi, estimate.bounds.chi);
}

// A part as a space of its own, in which twins are one directed node again.
class PartSpace {
 public:
  explicit PartSpace(const FreePart& part)
      : part_(part), nodes_(part.classes.size()), network_(network_from_degrees(lay_out())) {}

  const Network& network() const { return network_; }

  // Of the part, from the whole network's.
  Moments moments_of(const Moments& whole) const {
    const GraphSpace& space = network_.space;
    Moments own;
    for (const MomentField& field : kMomentFields) {
      own.*field.matrix = part_.pairs().tabulate([&](std::size_t a, std::size_t b) {
        const std::size_t row =
            part_.is_loop(a) ? space.pairs().loop_row() : space.class_of(nodes_[a]);
        return (whole.*field.matrix)(row, space.class_of(nodes_[b]));
      });
    }
    return own;
  }

  // With its nodes numbered class by class, as the part has them.
  std::vector<Edge> any_graph() const {
    std::vector<Edge> graph = samplers::any_graph(network_.space);
    if (!part_.has_sides()) return graph;
    std::vector<NodeId> column_of(network_.space.node_count());
    NodeId columns = 0;
    for (std::size_t b = 0; b < part_.columns; ++b) {
      for (std::size_t rank = 0; rank < part_.classes[b].size; ++rank)
        column_of[nodes_[b] + rank] = columns++;
    }
    for (Edge& edge : graph) edge = {columns + edge.source, column_of[edge.target], edge.weight};
    return graph;
  }

 private:
  GraphSpace lay_out() {
    const std::vector<DegreeClass> classes = part_.with_forced_edges();
    const bool directed = !part_.twins.empty();
    std::vector<Degree> rows;
    std::vector<Degree> columns;
    for (std::size_t a = part_.columns; a < classes.size(); ++a) {
      nodes_[a] = rows.size();
      rows.insert(rows.end(), classes[a].size, classes[a].degree);
    }
    if (!part_.has_sides()) return GraphSpace(rows, part_.model);
    if (directed) columns.resize(rows.size());
    for (std::size_t b = 0; b < part_.columns; ++b) {
      const std::size_t twin = part_.twin_of(b);
      const std::size_t first = twin == FreePart::kNoTwin ? columns.size() : nodes_[twin];
      columns.resize(std::max(columns.size(), first + classes[b].size));
      std::fill_n(&columns[first], classes[b].size, classes[b].degree);
      nodes_[b] = directed ? first : rows.size() + first;
    }
    if (directed) rows.resize(columns.size());
    return {rows, columns, {directed ? Shape::kDirected : Shape::kBipartite, part_.model.law}};
  }

  const FreePart& part_;
  std::vector<std::size_t> nodes_;  // one of each class
  Network network_;
};

PartEstimate merged(const FreePart& part, PartEstimate estimate, const Moments& truth,
                    const Moments& standard_errors, double errors_in_bound) {
  const bool simple = part.model.is_simple();
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (!part.is_free(a, b)) return;
    for (const auto& [name, field] : kMomentFields) {
      if (simple && field != &Moments::omega) continue;
      const double sampled = (truth.*field)(a, b);
      const double noise = errors_in_bound * (standard_errors.*field)(a, b);
      double& value = (estimate.moments.*field)(a, b);
      double& bound = (estimate.bounds.*field)(a, b);
      const double gap = std::abs(sampled - value);
      if (!std::isfinite(gap + noise)) continue;
      // An entry that has hardly moved keeps its value, and the chains can only limit its error.
      const bool has_moved = sampled > noise && (!simple || 1 - sampled > noise);
      const bool refuted = gap > bound + noise;
      if (has_moved && (noise < bound || refuted)) {
        value = sampled;
        bound = noise;
      } else {
        bound = refuted ? gap + noise : std::min(bound, gap + noise);
      }
      if (simple && refuted) estimate.bounds.sigma(a, b) = 1;
    }
  });
  const ClassMatrix chosen = estimate.moments.omega;
  estimators::meet_degrees(part, estimate.moments.omega);
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    estimate.bounds.omega(a, b) += std::abs(estimate.moments.omega(a, b) - chosen(a, b));
  });
  if (simple) derive_from_presence(part, estimate);
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    double& chi = estimate.moments.chi(a, b);
    chi = std::min({chi, estimate.moments.omega(a, b), 1.0});
  });
  estimate.summarize_bounds(part);
  return estimate;
}

Sampled narrow_by_chains(const FreePart& part, const PartSpace& own, PartEstimate& estimate,
                         double nanoseconds, const Monitor& monitor) {
  const Network& network = own.network();
  const samplers::Registry samplers = samplers::builtin_samplers();
  SampleOptions options;
  options.chains = kLeastChains;
  options.threads = 1;

  const std::optional<Costs> costs = costs_of(network.space, options, samplers);
  if (!costs || kLeastDraws * costs->draw > nanoseconds) return {};

  Run run(network, options, samplers);
  const PartEstimate before = estimate;
  Moments found;
  Moments errors;
  Sampled sampled;
  double summaries = 0;
  for (double goal = kLeastDraws; true; goal *= 1.5) {
    const double affordable = (nanoseconds - summaries * costs->summary) / costs->draw;
    const bool last = goal * 1.2 >= affordable;
    if (last) goal = affordable;
    const std::uint64_t rounds = run.rounds();
    while (static_cast<double>(run.total_draws() + 1) <= goal) {
      estimators::report(monitor, "sampling", run.progress().detail);
      run.step(static_cast<std::uint64_t>(goal));
    }
    summaries += static_cast<double>(run.rounds() - rounds);
    // A first round is long enough for the spread between chains to be trusted.
    if (run.rounds() > 0) {
      const Result truth = run.result();
      summaries += 3;
      if (truth.sampling) {
        found = own.moments_of(truth.moments);
        errors = own.moments_of(truth.sampling->standard_errors);
        estimate = merged(part, before, found, errors, estimators::kStandardErrorsInBound);
      }
      sampled.was_used = true;
    }
    sampled.nanoseconds =
        static_cast<double>(run.total_draws()) * costs->draw + summaries * costs->summary;
    const bool hopeless = run.warming_up() && goal > kWarmUpShare * affordable;
    if (last || hopeless || estimate.keeps_promise()) break;
  }
  if (found.omega.empty()) return sampled;
  if (!estimate.keeps_promise()) {
    estimate = merged(part, before, found, errors, kErrorsInShownBound);
    return sampled;
  }
  // Another part may yet miss the promise, and then these are shown too.
  for (const MomentField& field : kMomentFields) {
    for (double& bound : (estimate.bounds.*field.matrix).cells())
      bound *= kErrorsInShownBound / estimators::kStandardErrorsInBound;
  }
  return sampled;
}

}  // namespace

Sampled narrow_by_sampling(const FreePart& part, PartEstimate& estimate, double nanoseconds,
                           const Monitor& monitor) {
  if (part.classes.size() > kMostSampledClasses * (part.has_sides() ? 2 : 1) ||
      estimators::node_count(part.classes) > kMostSampledNodes) {
    return {};
  }
  const PartSpace own(part);
  const bool has_rare = estimators::has_rare_entries(part, estimate.moments.omega);
  const double for_rare = has_rare ? kShareForRare * nanoseconds : 0;
  Sampled sampled =
      narrow_by_chains(part, own, estimate, (nanoseconds - for_rare) / kCostMargin, monitor);
  sampled.nanoseconds *= kCostMargin;
  if (!has_rare || estimate.keeps_promise()) return sampled;
  auto [omega, errors] = estimators::sample_rare_entries(
      part, estimate.moments.omega, own.any_graph(),
      std::max(for_rare, nanoseconds - sampled.nanoseconds), monitor);
  estimate = merged(part, std::move(estimate), {std::move(omega), {}, {}, {}},
                    {std::move(errors), {}, {}, {}}, kErrorsInShownBound);
  return {nanoseconds, true};
}

}  // namespace mgmoments::runs
