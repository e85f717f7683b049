#include "mgmoments/samplers/statistics/row_correction.hpp"

#include <algorithm>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments::samplers {
namespace {

/// For each margin and group, how far its nodes' estimated sums pass their degrees, in all.
std::vector<double> row_surplus(const Sums& sums, int threads) {
  const ClassPairs pairs = sums.model().problem.space.pairs();
  const std::size_t margins = pairs.margin_count();
  const std::size_t groups = sums.groups(kWeight);
  const std::size_t width = sums.shape().groups[kWeight];
  const double per_chain = static_cast<double>(groups) / static_cast<double>(sums.chains());

  std::vector<double> offsets(margins);
  pairs.for_each([&](std::size_t a, std::size_t b) {
    const CellTerms& terms = sums.model().terms(a, b);
    const double offset =
        static_cast<double>(pairs.count(a, b)) * (static_cast<double>(terms.least) + terms.weight);
    for (const std::size_t end : pairs.margins_of(a, b)) offsets[end] += offset;
  });

  std::vector<double> surplus(margins * groups);
  parallel_for(sums.tallies.size(), threads, [&](std::size_t block) {
    std::vector<double> totals(margins * width);
    std::vector<double> cell(width);
    pairs.for_each([&](std::size_t a, std::size_t b) {
      sums.tallies[block].read(kWeight, a, b, cell.data());
      const double scale = per_chain / sums.visits(a, b);
      for (const std::size_t end : pairs.margins_of(a, b)) {
        double* const __restrict total = &totals[end * width];
        for (std::size_t group = 0; group < width; ++group) total[group] += scale * cell[group];
      }
    });
    for (std::size_t end = 0; end < margins; ++end) {
      const DegreeClass nodes = pairs.margin(end);
      const double offset =
          offsets[end] - static_cast<double>(nodes.degree) * static_cast<double>(nodes.size);
      for (std::size_t group = 0; group < width; ++group) {
        surplus[end * groups + block * width + group] = totals[end * width + group] + offset;
      }
    }
  });
  return surplus;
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
  const auto response = [&](std::size_t a, std::size_t b) {
    return model.responses(a, b).to_row * static_cast<float>(pairs.count(a, b));
  };

  std::vector<double> stiffness(margins);
  pairs.for_each([&](std::size_t a, std::size_t b) {
    for (const std::size_t end : pairs.margins_of(a, b)) stiffness[end] += response(a, b);
  });
  if (std::ranges::max(stiffness) == 0) return;
  const std::vector<double> surplus = row_surplus(sums, threads);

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
        const float weight = (a == b ? 2.0F : 1.0F) * response(row, column);
        const float* const __restrict other = excess(b);
        for (std::size_t group = 0; group < groups_; ++group) {
          from_others[group] += weight * other[group];
        }
      };
      if (started) for_each_cell_at(space, a, add);
      for (std::size_t group = 0; group < groups_; ++group) {
        const double own = excess(a)[group];
        const double left = surplus[a * groups_ + group] - stiffness[a] * own - from_others[group];
        from_others[group] = static_cast<float>(own + step * left / stiffness[a]);
      }
    });
    excess_.swap(next);
    started = true;
  }
}

}  // namespace mgmoments::samplers
