#include "mgmoments/runs/best_estimate_sampling.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "mgmoments/estimators/solver/fit.hpp"
#include "mgmoments/runs/run.hpp"

namespace mgmoments::runs {
namespace {

using estimators::FreePart;
using estimators::PartEstimate;

// Past these, even setting the chains up would take the time.
constexpr std::size_t kMostSampledClasses = 400;
constexpr std::size_t kMostSampledNodes = 20'000;
constexpr double kLeastDraws = 24;
constexpr double kWarmUpShare = 0.7;
// What the samplers' costs leave out: for each chain's draw, and each chain's sums of one cell.
constexpr double kDrawOverhead = 500;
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
    const auto cells = static_cast<double>(triangle_size(space.class_count()));
    return Costs{chains * (samplers.at(setup.sampler).cost(*setup.problem) + kDrawOverhead),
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

PartEstimate merged(const FreePart& part, PartEstimate estimate, const Result& truth,
                    const Moments& standard_errors) {
  const bool simple = part.model.is_simple();
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (!part.is_free(a, b)) return;
    for (const auto& [name, field] : kMomentFields) {
      if (simple && field != &Moments::omega) continue;
      const double sampled = (truth.moments.*field)(a, b);
      const double noise = estimators::kStandardErrorsInBound * (standard_errors.*field)(a, b);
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

}  // namespace

Sampled narrow_by_sampling(const FreePart& part, PartEstimate& estimate, double nanoseconds,
                           const Monitor& monitor) {
  if (part.classes.size() > kMostSampledClasses ||
      estimators::node_count(part.classes) > kMostSampledNodes) {
    return {};
  }
  std::vector<Degree> degrees;
  for (const auto& [degree, size, in_degree] : part.with_forced_edges())
    degrees.insert(degrees.end(), size, degree);
  const Network network = network_from_degrees(std::move(degrees), part.model);
  const samplers::Registry samplers = samplers::builtin_samplers();
  SampleOptions options;
  options.chains = kLeastChains;
  options.threads = 1;

  const std::optional<Costs> costs = costs_of(network.space, options, samplers);
  if (!costs || kLeastDraws * costs->draw > nanoseconds) return {};

  Run run(network, options, samplers);
  const PartEstimate before = estimate;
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
      if (truth.sampling) estimate = merged(part, before, truth, truth.sampling->standard_errors);
      sampled.was_used = true;
    }
    sampled.nanoseconds =
        static_cast<double>(run.total_draws()) * costs->draw + summaries * costs->summary;
    const bool hopeless = run.warming_up() && goal > kWarmUpShare * affordable;
    if (last || hopeless || estimate.keeps_promise()) return sampled;
  }
}

}  // namespace mgmoments::runs
