#include "mgmoments/samplers/statistics/row_correction.hpp"

#include <algorithm>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments::samplers {
namespace {

/// For each class and group, how far its nodes' estimated rows pass their degrees, in all.
std::vector<double> row_surplus(const Sums& sums, int threads) {
  const GraphSpace& space = sums.model().problem.space;
  const std::size_t groups = sums.groups(kWeight);
  const std::size_t width = sums.shape().groups[kWeight];
  const double per_chain = static_cast<double>(groups) / static_cast<double>(sums.chains());

  std::vector<double> offsets(space.class_count());
  space.pairs().for_each([&](std::size_t a, std::size_t b) {
    const CellTerms& terms = sums.model().terms(a, b);
    const double offset = static_cast<double>(space.pairs().count(a, b)) *
                          (static_cast<double>(terms.least) + terms.weight);
    offsets[a] += offset;
    offsets[b] += offset;
  });

  std::vector<double> surplus(space.class_count() * groups);
  parallel_for(sums.tallies.size(), threads, [&](std::size_t block) {
    std::vector<double> totals(space.class_count() * width);
    std::vector<double> cell(width);
    space.pairs().for_each([&](std::size_t a, std::size_t b) {
      sums.tallies[block].read(kWeight, a, b, cell.data());
      const double scale = per_chain / sums.visits(a, b);
      for (const std::size_t end : {a, b}) {
        double* const __restrict total = &totals[end * width];
        for (std::size_t group = 0; group < width; ++group) total[group] += scale * cell[group];
      }
    });
    for (std::size_t a = 0; a < space.class_count(); ++a) {
      const auto& [degree, size, in_degree] = space.classes()[a];
      const double offset = offsets[a] - static_cast<double>(degree) * static_cast<double>(size);
      for (std::size_t group = 0; group < width; ++group) {
        surplus[a * groups + block * width + group] = totals[a * width + group] + offset;
      }
    }
  });
  return surplus;
}

}  // namespace

RowCorrection::RowCorrection(const Sums& sums, int threads)
    : groups_(sums.groups(kWeight)), excess_(sums.shape().classes * groups_) {
  const ControlModel& model = sums.model();
  const GraphSpace& space = model.problem.space;
  const std::size_t classes = space.class_count();
  const auto response = [&](std::size_t a, std::size_t b) {
    return model.responses(a, b).to_row * static_cast<float>(space.pairs().count(a, b));
  };

  std::vector<double> stiffness(classes);
  space.pairs().for_each([&](std::size_t a, std::size_t b) {
    for (const std::size_t end : {a, b}) stiffness[end] += response(a, b);
  });
  if (std::ranges::max(stiffness) == 0) return;
  const std::vector<double> surplus = row_surplus(sums, threads);

  // Scaled by its diagonal, the system's eigenvalues lie in (0, 2], nearly all at 1 or 2, which
  // these steps remove. A fixed number of steps keeps the answer linear in the controls.
  std::vector<float> next(excess_.size());
  bool started = false;
  for (const double step : {0.5, 1.0, 0.5, 1.0}) {
    parallel_for(classes, threads, [&](std::size_t a) {
      if (stiffness[a] == 0) return;
      float* const __restrict from_others = &next[a * groups_];
      std::fill_n(from_others, groups_, 0.0F);
      for (std::size_t b = 0; started && b < classes; ++b) {
        const float weight = (a == b ? 2.0F : 1.0F) * response(a, b);
        const float* const __restrict other = excess(b);
        for (std::size_t group = 0; group < groups_; ++group) {
          from_others[group] += weight * other[group];
        }
      }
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
