#include "mgmoments/estimators/part_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "mgmoments/estimators/solver/fit.hpp"

namespace mgmoments::estimators {
namespace {

Accuracy largest_of(const std::vector<PartEstimate>& parts, Accuracy PartEstimate::* error) {
  Accuracy all{0, 0};
  for (const PartEstimate& part : parts) {
    all.mean_error = std::max(all.mean_error, (part.*error).mean_error);
    all.max_error = std::max(all.max_error, (part.*error).max_error);
  }
  return all;
}

std::map<std::string, double> indicators_of(const std::vector<PartEstimate>& parts, bool counted) {
  if (!counted) {
    const Accuracy omega = largest_of(parts, &PartEstimate::omega_error);
    const Accuracy others = largest_of(parts, &PartEstimate::chi_sigma_error);
    return {{"omega_mean_error", omega.mean_error},
            {"omega_max_error", omega.max_error},
            {"chi_sigma_mean_error", others.mean_error},
            {"chi_sigma_max_error", others.max_error}};
  }
  Count graphs(1);
  for (const PartEstimate& part : parts) {
    if (!part.graphs) return {};
    graphs = graphs * *part.graphs;
  }
  std::map<std::string, double> indicators{{"log10_graphs", graphs.log10()}};
  if (std::isfinite(graphs.value())) indicators["graphs"] = graphs.value();
  return indicators;
}

Moments whole_moments(const GraphSpace& space, const FreeParts& free,
                      std::vector<PartEstimate>& parts) {
  if (std::ranges::any_of(parts,
                          [](const PartEstimate& part) { return part.presence != nullptr; })) {
    return independent_moments(
        space.model(), free.restore_means([&](std::size_t part) -> const ClassMatrix& {
          return parts[part].presence ? *parts[part].presence : parts[part].moments.omega;
        }));
  }
  std::vector<Moments> moments;
  moments.reserve(parts.size());
  for (PartEstimate& part : parts) moments.push_back(std::move(part.moments));
  return free.restore(std::move(moments));
}

}  // namespace

void PartEstimate::summarize_bounds(const FreePart& part) {
  omega_error = chi_sigma_error = {0, 0};
  double pairs = 0;
  part.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (!part.is_free(a, b)) return;
    const auto here = static_cast<double>(part.count(a, b));
    const auto relative = [&](ClassMatrix Moments::* field) {
      return std::min(kMostRelativeError, (bounds.*field)(a, b) / (moments.*field)(a, b));
    };
    const auto count_in = [here](Accuracy& summary, double error) {
      summary = {summary.mean_error + here * error, std::max(summary.max_error, error)};
    };
    count_in(omega_error, relative(&Moments::omega));
    count_in(chi_sigma_error, std::max(relative(&Moments::chi), relative(&Moments::sigma)));
    pairs += here;
  });
  omega_error.mean_error /= pairs;
  chi_sigma_error.mean_error /= pairs;
}

std::vector<double> expected_neighbours(const GraphSpace& space, const ClassMatrix& chi) {
  if (!space.model().is_simple()) return row_sums(space, chi);
  std::vector<double> degrees(space.pairs().margin_count());
  for (std::size_t margin = 0; margin < degrees.size(); ++margin) {
    degrees[margin] = static_cast<double>(space.pairs().margin(margin).degree);
  }
  return degrees;
}

Estimate assemble(const GraphSpace& space, const FreeParts& free, std::vector<PartEstimate> parts) {
  const bool counted = std::ranges::all_of(parts, &PartEstimate::is_exact);
  const bool bounded = std::ranges::any_of(parts, [](const PartEstimate& part) {
    return !part.keeps_promise() && !part.bounds.omega.empty();
  });
  std::vector<Moments> bounds;
  std::vector<TailFunction> tails;
  for (PartEstimate& part : parts) {
    bounds.push_back(std::move(part.bounds));
    tails.push_back(std::move(part.upper_tail));
  }
  Estimate estimate{whole_moments(space, free, parts), indicators_of(parts, counted)};
  estimate.moments.beta = expected_neighbours(space, estimate.moments.chi);
  const char* approximate = space.model().is_simple()  ? "Bernoulli"
                            : space.model().is_stubs() ? "hypergeometric"
                                                       : "damped geometric";
  estimate.law = {counted ? "exact" : approximate, counted, free.restore(std::move(tails))};
  if (bounded) estimate.bounds = free.restore_bounds(std::move(bounds));
  return estimate;
}

TailFunction presence_tails(const ClassMatrix& chi, const ClassMatrix& bounds) {
  auto raised = std::make_shared<ClassMatrix>(chi);
  std::ranges::transform(
      chi.cells(), bounds.cells(), raised->cells().begin(), [](double value, double bound) {
        return std::clamp(value + bound, std::numeric_limits<double>::min(), 1.0);
      });
  return [raised](std::size_t a, std::size_t b, Degree weight) {
    return weight == 1 ? (*raised)(a, b) : static_cast<double>(weight < 1);
  };
}

}  // namespace mgmoments::estimators
