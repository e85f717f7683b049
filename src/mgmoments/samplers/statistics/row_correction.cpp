#include "mgmoments/samplers/statistics/row_correction.hpp"

#include <algorithm>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments::samplers {
namespace {

/// Sums over the cells at each margin.
struct MarginSums {
  MarginSums(std::size_t margins, std::size_t groups)
      : stiffness(margins), offsets(margins), surplus(margins * groups) {}

  std::vector<double> stiffness;  ///< how much they take of its excess
  std::vector<double> offsets;    ///< what their terms were taken about
  /// For each group, how far its nodes' estimated sums pass their degrees, in all.
  std::vector<double> surplus;
};

float response_of(const ControlModel& model, const ClassPairs& pairs, std::size_t a,
                  std::size_t b) {
  return model.responses(a, b).to_row * static_cast<float>(pairs.count(a, b));
}

/// Of every `step`th row from `first` on, and without the offsets in the surplus.
MarginSums sum_rows(const Sums& sums, std::size_t first, std::size_t step) {
  const ClassPairs pairs = sums.model().problem.space.pairs();
  const std::size_t groups = sums.groups(kWeight);
  const double per_chain = static_cast<double>(groups) / static_cast<double>(sums.chains());
  MarginSums totals(pairs.margin_count(), groups);
  std::vector<double> cell(groups);
  for (std::size_t row = first; row < pairs.layout().side; row += step) {
    pairs.for_each_in_row(row, [&](std::size_t a, std::size_t b) {
      const CellTerms& terms = sums.model().terms(a, b);
      const double offset = static_cast<double>(pairs.count(a, b)) *
                            (static_cast<double>(terms.least) + terms.weight);
      sums.read(kWeight, a, b, cell.data());
      const double scale = per_chain / sums.visits(a, b);
      for (const std::size_t end : pairs.margins_of(a, b)) {
        totals.stiffness[end] += response_of(sums.model(), pairs, a, b);
        totals.offsets[end] += offset;
        double* const __restrict total = &totals.surplus[end * groups];
        for (std::size_t group = 0; group < groups; ++group) total[group] += scale * cell[group];
      }
    });
  }
  return totals;
}

/// In parts that follow from the table alone, so that threads do not change the rounding.
MarginSums sum_margins(const Sums& sums, int threads) {
  constexpr std::size_t kMostParts = 64;
  constexpr std::size_t kLeastCellsPerMargin = 8;
  const ClassPairs pairs = sums.model().problem.space.pairs();
  const std::size_t margins = pairs.margin_count();
  const std::size_t groups = sums.groups(kWeight);
  const std::size_t cells = pairs.layout().size();
  std::vector<MarginSums> parts(
      std::clamp<std::size_t>(cells / std::max<std::size_t>(10'000, kLeastCellsPerMargin * margins),
                              1, kMostParts),
      MarginSums(0, 0));
  parallel_for(parts.size(), threads,
               [&](std::size_t part) { parts[part] = sum_rows(sums, part, parts.size()); });
  MarginSums& whole = parts[0];
  parallel_for(margins, threads, [&](std::size_t end) {
    const std::span<double> surplus = std::span(whole.surplus).subspan(end * groups, groups);
    for (const MarginSums& part : std::span(parts).subspan(1)) {
      whole.stiffness[end] += part.stiffness[end];
      whole.offsets[end] += part.offsets[end];
      for (std::size_t group = 0; group < groups; ++group)
        surplus[group] += part.surplus[end * groups + group];
    }
    const DegreeClass nodes = pairs.margin(end);
    const double offset =
        whole.offsets[end] - static_cast<double>(nodes.degree) * static_cast<double>(nodes.size);
    for (double& total : surplus) total += offset;
  });
  return std::move(whole);
}

/// Calls visit(a, b, other margin) for each cell that adds to a margin.
template <typename Visit>
void for_each_cell_at(const GraphSpace& space, std::size_t margin, const Visit& visit) {
  const ClassPairs pairs = space.pairs();
  const PairLayout layout = pairs.layout();
  if (layout.is_triangle()) {
    for (std::size_t b = 0; b < layout.side; ++b) visit(b, margin, pairs.margins_of(b, margin)[0]);
  } else if (margin >= layout.first_row && margin < layout.side) {
    for (std::size_t b = 0; b < layout.columns; ++b)
      visit(margin, b, pairs.margins_of(margin, b)[1]);
  } else {
    for (std::size_t a = layout.first_row; a < layout.side; ++a) visit(a, margin % layout.side, a);
  }
}

}  // namespace

RowCorrection::RowCorrection(const Sums& sums, int threads) : groups_(sums.groups(kWeight)) {
  const ControlModel& model = sums.model();
  const GraphSpace& space = model.problem.space;
  const ClassPairs pairs = space.pairs();
  const std::size_t margins = pairs.margin_count();
  excess_.resize(margins * groups_);
  const MarginSums totals = sum_margins(sums, threads);
  const std::vector<double>& stiffness = totals.stiffness;

  // Scaled by its diagonal, the system's eigenvalues lie in (0, 2], nearly all at 1 or 2, which
  // these steps remove. A fixed number of steps keeps the answer linear in the controls.
  std::vector<float> next(excess_.size());
  bool started = false;
  for (const double step : {0.5, 1.0, 0.5, 1.0}) {
    parallel_for(margins, threads, [&](std::size_t a) {
      if (stiffness[a] == 0) return;
      float* const __restrict from_others = &next[a * groups_];
      std::fill_n(from_others, groups_, 0.0F);
      const auto add = [&](std::size_t row, std::size_t column, std::size_t b) {
        const float weight = (a == b ? 2.0F : 1.0F) * response_of(model, pairs, row, column);
        const float* const __restrict other = excess(b);
        for (std::size_t group = 0; group < groups_; ++group) {
          from_others[group] += weight * other[group];
        }
      };
      if (started) for_each_cell_at(space, a, add);
      for (std::size_t group = 0; group < groups_; ++group) {
        const double own = excess(a)[group];
        const double left =
            totals.surplus[a * groups_ + group] - stiffness[a] * own - from_others[group];
        from_others[group] = static_cast<float>(own + step * left / stiffness[a]);
      }
    });
    excess_.swap(next);
    started = true;
  }
}

}  // namespace mgmoments::samplers
