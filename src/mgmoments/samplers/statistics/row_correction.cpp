#include "mgmoments/samplers/statistics/row_correction.hpp"

#include <algorithm>
#include <numeric>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments::samplers {
namespace {

/// For each class and chain, the sum over all pairs that touch the class of value(a, b, chain),
/// a cell's total. `width` is the number of chains.
template <typename CellValues>
std::vector<double> class_totals(std::size_t classes, std::size_t width, const CellValues& values) {
  std::vector<double> totals(classes * width);
  std::vector<double> own(width);
  for (std::size_t a = 0; a < classes; ++a) {
    std::ranges::fill(own, 0.0);
    for (std::size_t b = 0; b <= a; ++b) {
      const auto value = values(a, b);
      double* const __restrict row = own.data();
      double* const __restrict column = &totals[b * width];
      for (std::size_t chain = 0; chain < width; ++chain) {
        const double total = value(chain);
        row[chain] += total;
        column[chain] += total;
      }
    }
    for (std::size_t chain = 0; chain < width; ++chain) totals[a * width + chain] += own[chain];
  }
  return totals;
}

}  // namespace

RowCorrection::RowCorrection(const Problem& problem, const ControlModel& model,
                             std::span<const Tally> tallies, std::uint64_t draws, int threads)
    : chains_(tallies.size() * tallies.front().shape().chains),
      lowering_(problem.class_count() * chains_),
      excess_(lowering_.size()) {
  find_lowering(problem, tallies, draws);
  parallel_for(tallies.size(), threads, [&](std::size_t block) {
    find_excess(problem, model, tallies[block], block * tallies[block].shape().chains, draws);
  });
}

void RowCorrection::find_lowering(const Problem& problem, std::span<const Tally> tallies,
                                  std::uint64_t draws) {
  const std::size_t width = tallies.front().shape().chains;
  const auto other_draws = static_cast<double>((chains_ - 1) * draws);
  std::vector<double> all_crossings(chains_);
  for (std::size_t a = 0; a < problem.class_count(); ++a) {
    double* const row = &lowering_[a * chains_];
    for (std::size_t block = 0; block < tallies.size(); ++block) {
      std::copy_n(tallies[block].crossings(a), width, row + block * width);
    }
    const double total = std::accumulate(row, row + chains_, 0.0);
    for (std::size_t chain = 0; chain < chains_; ++chain) {
      row[chain] = (total - row[chain]) / other_draws;
      all_crossings[chain] += row[chain];
    }
  }
  constexpr double kUnlikeColours = (kColours - 1.0) / kColours;
  for (std::size_t a = 0; a < problem.class_count(); ++a) {
    const auto nodes = static_cast<double>(problem.space.classes()[a].size);
    for (std::size_t chain = 0; chain < chains_; ++chain) {
      double& half = lowering_[a * chains_ + chain];
      half = std::max(0.25, all_crossings[chain] / 2 - 2 * half / nodes + kUnlikeColours);
    }
  }
}

void RowCorrection::find_excess(const Problem& problem, const ControlModel& model,
                                const Tally& tally, std::size_t first_chain, std::uint64_t draws) {
  const std::size_t classes = problem.class_count();
  const std::size_t width = tally.shape().chains;
  const std::size_t control_slot = tally.slot(kWeightControl, 0);
  const auto response = [&](std::size_t a, std::size_t b) {
    return model.response(a, b) * static_cast<double>(problem.space.pair_count(a, b));
  };
  const std::vector<double> stiffness = class_totals(classes, 1, [&](std::size_t a, std::size_t b) {
    return [total = response(a, b)](std::size_t /*chain*/) { return total; };
  });
  const std::vector<double> surplus =
      class_totals(classes, width, [&](std::size_t a, std::size_t b) {
        return [gain = model.gain(a, b) / static_cast<double>(draws),
                controls = tally.cell(a, b) + control_slot, first = lowering(a) + first_chain,
                second = lowering(b) + first_chain](std::size_t chain) {
          return gain * controls[chain] / (first[chain] + second[chain]);
        };
      });

  // Scaled by its diagonal, the system's eigenvalues lie in (0, 2], nearly all at 1 or 2, which
  // these steps remove. A fixed number of steps keeps the answer linear in the controls.
  std::vector<double> excess(classes * width);
  std::vector<double> explained(classes * width);
  for (const double step : {0.5, 1.0, 0.5, 1.0}) {
    if (std::ranges::any_of(excess, [](double value) { return value != 0; })) {
      explained = class_totals(classes, width, [&](std::size_t a, std::size_t b) {
        return [total = response(a, b), first = &excess[a * width], second = &excess[b * width]](
                   std::size_t chain) { return total * (first[chain] + second[chain]); };
      });
    }
    for (std::size_t index = 0; index < excess.size(); ++index) {
      const double diagonal = stiffness[index / width];
      if (diagonal > 0) excess[index] += step * (surplus[index] - explained[index]) / diagonal;
    }
  }
  for (std::size_t a = 0; a < classes; ++a) {
    std::copy_n(&excess[a * width], width, &excess_[a * chains_ + first_chain]);
  }
}

}  // namespace mgmoments::samplers
