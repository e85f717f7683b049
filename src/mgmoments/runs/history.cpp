#include "mgmoments/runs/history.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace mgmoments::runs {

void History::add(const RoundRecord& record, const samplers::Summary& summary,
                  const GraphSpace& space) {
  if (rounds_ == 0) choose_traces(summary, space);
  Row& row = rows_.at(rounds_++);
  row.record = record;
  for (std::size_t trace = 0; trace < traces_; ++trace) {
    const auto [a, b] = traced_[trace];
    row.omega[trace] = summary.moments.omega(a, b);
    row.omega_se[trace] = summary.standard_errors.omega(a, b);
  }
}

void History::report(const samplers::CellMap& cells, Sampling& sampling) const {
  for (const auto& [a, b] : std::span(traced_).first(traces_)) {
    const auto [source, target] = cells.input_classes(a, b);
    sampling.traces.push_back({source, target, {}, {}});
  }
  for (const Row& row : std::span(rows_).first(rounds_)) {
    sampling.history.push_back(row.record);
    for (std::size_t trace = 0; trace < traces_; ++trace) {
      sampling.traces[trace].omega.push_back(row.omega[trace]);
      sampling.traces[trace].omega_se.push_back(row.omega_se[trace]);
    }
  }
}

void History::choose_traces(const samplers::Summary& summary, const GraphSpace& space) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const ClassMatrix& omega = summary.moments.omega;
  std::vector<std::pair<double, std::array<std::uint64_t, 2>>> cells;
  space.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (a == space.pairs().loop_row() || space.is_fixed(a, b)) return;
    cells.push_back(
        {omega(a, b) > 0 ? summary.standard_errors.omega(a, b) / omega(a, b) : kInfinity, {a, b}});
  });
  cells.back().first = kInfinity;
  traces_ = std::min(kMostTraces, cells.size());
  std::ranges::partial_sort(cells, cells.begin() + static_cast<std::ptrdiff_t>(traces_),
                            std::greater());
  for (std::size_t trace = 0; trace < traces_; ++trace) traced_[trace] = cells[trace].second;
}

}  // namespace mgmoments::runs
