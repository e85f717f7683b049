#include "mgmoments/runs/best_estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/core/version.hpp"
#include "mgmoments/estimators/exact.hpp"
#include "mgmoments/estimators/omega2.hpp"
#include "mgmoments/runs/best_estimate_sampling.hpp"

namespace mgmoments::runs {
namespace {

using estimators::FreePart;
using estimators::PartEstimate;

// From the cheapest to the dearest, but for counting. A result is named by the last that it used.
enum class Means : std::uint8_t { kExact, kOmega2, kRefined, kSampled };
constexpr std::array kMeansNames{"exact", "omega2", "refined", "sampled"};

// Each is for all the parts together.
constexpr std::int64_t kSecondCount = 3'000'000;
constexpr double kSamplingNanoseconds = 1.2e9;  // of the hubs and of whole graphs

struct PartSoFar {
  const FreePart* part;
  PartEstimate estimate;
  Means means;
};

// The small parts come first, so that a large one does not spend their work.
void count_doubtful(std::vector<PartSoFar>& parts, std::int64_t steps, const Monitor& monitor) {
  std::vector<PartSoFar*> doubtful;
  for (PartSoFar& each : parts) {
    if (!each.estimate.keeps_promise()) doubtful.push_back(&each);
  }
  std::ranges::sort(doubtful, {}, [](const PartSoFar* each) {
    return std::pair(estimators::node_count(each->part->classes), each);
  });
  estimators::Work work(steps, monitor);
  for (PartSoFar* each : doubtful) {
    if (auto counted = estimators::count_part(*each->part, work)) {
      *each = {each->part, std::move(*counted), Means::kExact};
    }
  }
}

void sample_doubtful(std::vector<PartSoFar>& parts, double nanoseconds, const Monitor& monitor) {
  const auto is_doubtful = [](const PartSoFar& each) { return !each.estimate.keeps_promise(); };
  auto waiting = static_cast<double>(std::ranges::count_if(parts, is_doubtful));
  for (PartSoFar& each : parts) {
    if (!is_doubtful(each)) continue;
    const Sampled sampled =
        narrow_by_sampling(*each.part, each.estimate, nanoseconds / waiting--, monitor);
    nanoseconds -= sampled.nanoseconds;
    if (sampled.was_used) each.means = Means::kSampled;
  }
}

}  // namespace

estimators::NamedEstimate best_estimate(const GraphSpace& space, const Monitor& monitor) {
  estimators::report(monitor, "finding forced entries");
  const estimators::FreeParts free(space);
  std::vector<PartSoFar> parts;
  for (const FreePart& part : free.parts()) {
    parts.push_back({&part, {}, Means::kOmega2});
    parts.back().estimate.omega_error.max_error = estimators::kMostRelativeError;
  }
  count_doubtful(parts, estimators::kCheapCount, monitor);
  double nanoseconds = kSamplingNanoseconds;
  for (PartSoFar& each : parts) {
    if (each.means == Means::kExact) continue;
    auto [estimate, refined, spent] =
        estimators::improved_omega2(*each.part, parts.size() > 1, monitor);
    each = {each.part, std::move(estimate), refined ? Means::kRefined : Means::kOmega2};
    nanoseconds -= spent;
  }
  count_doubtful(parts, kSecondCount, monitor);
  sample_doubtful(parts, nanoseconds, monitor);

  Means dearest = Means::kExact;
  std::vector<PartEstimate> estimates;
  for (PartSoFar& each : parts) {
    dearest = std::max(dearest, each.means);
    estimates.push_back(std::move(each.estimate));
  }
  estimators::Estimate estimate = estimators::assemble(space, free, std::move(estimates));
  if (!estimate.bounds.omega.empty()) {
    estimate.notes.push_back(fmt::format(
        "On its worst pair of nodes this estimate may be off by {:.3g}% in omega and {:.3g}% in "
        "chi or sigma. Its result has each pair's omega_bound, chi_bound and sigma_bound.",
        100 * estimate.indicators.at("omega_max_error"),
        100 * estimate.indicators.at("chi_sigma_max_error")));
  }
  return {kMeansNames.at(static_cast<std::size_t>(dearest)), std::move(estimate)};
}

estimators::NamedEstimate named_estimate(const GraphSpace& space, std::string_view name,
                                         const estimators::Registry& estimators,
                                         const Monitor& monitor) {
  if (name == estimators::kAuto) return best_estimate(space, monitor);
  return {std::string(name), estimators::run_estimator(space, name, estimators, monitor)};
}

Result estimate(const Network& network, std::string_view name,
                const estimators::Registry& estimators, const Monitor& monitor) {
  const Stopwatch stopwatch;
  auto [method, found] = named_estimate(network.space, name, estimators, monitor);
  const double wall_seconds = stopwatch.wall_seconds();
  const double cpu_seconds = stopwatch.cpu_seconds();
  return {.labels = network.labels,
          .space = network.space,
          .provenance = network.provenance,
          .method = std::move(method),
          .moments = std::move(found.moments),
          .wall_seconds = wall_seconds,
          .cpu_seconds = cpu_seconds,
          .program_version = std::string(program_version()),
          .indicators = std::move(found.indicators),
          .notes = std::move(found.notes),
          .sampling = std::nullopt,
          .bounds = std::move(found.bounds)};
}

}  // namespace mgmoments::runs
