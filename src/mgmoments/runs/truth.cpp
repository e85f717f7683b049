#include "mgmoments/runs/truth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "mgmoments/core/version.hpp"
#include "mgmoments/samplers/statistics/cell_correlation.hpp"
#include "mgmoments/samplers/statistics/diagnostics.hpp"

namespace mgmoments::runs {
namespace {

constexpr double kFixedSamples = std::numeric_limits<double>::infinity();

}  // namespace

Result blank_truth(const Network& network, const Setup& setup) {
  Sampling sampling;
  sampling.stream_version = setup.stream_version;
  return {.labels = network.labels,
          .space = network.space,
          .provenance = network.provenance,
          .method = setup.sampler,
          .moments = {},
          .program_version = std::string(program_version()),
          .indicators = {},
          .notes = {},
          .sampling = std::move(sampling)};
}

void fill_single_graph(Result& result) {
  const GraphSpace& space = result.space;
  const auto constant = [&](double value) {
    return space.pairs().tabulate([=](std::size_t, std::size_t) { return value; });
  };
  Moments& moments = result.moments;
  moments.omega = space.pairs().tabulate(
      [&](std::size_t a, std::size_t b) { return static_cast<double>(space.least_weight(a, b)); });
  moments.chi = space.pairs().tabulate(
      [&](std::size_t a, std::size_t b) { return std::min(1.0, moments.omega(a, b)); });
  moments.sigma = constant(0);
  moments.beta = row_sums(space, moments.chi);
  Sampling& sampling = *result.sampling;
  sampling.standard_errors = {moments.sigma, moments.sigma, moments.sigma, {}};
  sampling.rhat = constant(1);
  sampling.effective_samples = constant(kFixedSamples);
  sampling.accuracy = {0, 0};
}

void fill_from_summary(samplers::Summary summary, const samplers::CellMap& cells, Result& result) {
  const GraphSpace& space = result.space;
  Sampling& sampling = *result.sampling;
  for (const auto& [name, matrix] : kMomentFields) {
    result.moments.*matrix = cells.to_input(std::move(summary.moments.*matrix), 0);
    sampling.standard_errors.*matrix =
        cells.to_input(std::move(summary.standard_errors.*matrix), 0);
  }
  result.moments.beta = row_sums(space, result.moments.chi);
  sampling.rhat = cells.to_input(std::move(summary.rhat), 1);
  sampling.effective_samples = cells.to_input(std::move(summary.effective_samples), kFixedSamples);
  sampling.accuracy = summary.accuracy;
  result.indicators[samplers::kIndependentCells] = summary.independent_cells;
}

std::vector<std::string> shortcomings(const samplers::Summary& summary, bool past_warm_up) {
  if (!past_warm_up) {
    return {"stopped during warm-up: the moments may be further off than their errors say"};
  }
  std::vector<std::string> notes;
  if (summary.max_rhat > samplers::kMostRhat) {
    notes.push_back(fmt::format("the chains have not mixed: the largest R-hat is {:.2f}, above {}",
                                summary.max_rhat, samplers::kMostRhat));
  }
  if (!std::isfinite(summary.accuracy.max_error)) {
    notes.emplace_back("some pairs have never been seen: their omega is not 0, but unknown");
  }
  return notes;
}

bool within(const Accuracy& reached, const Accuracy& wanted) {
  return reached.mean_error <= wanted.mean_error && reached.max_error <= wanted.max_error;
}

}  // namespace mgmoments::runs
