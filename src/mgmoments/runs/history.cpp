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
  const ClassPairs pairs = space.pairs();
  // The last cell, which is the heaviest, and then those of the largest errors.
  std::vector<std::pair<double, std::array<std::uint64_t, 2>>> cells;
  for (std::size_t a = pairs.layout().side; a-- > 0;) {
    for (std::size_t b = a == pairs.loop_row() ? 0 : pairs.row_end(a); b-- > 0;) {
      const bool is_known = !cells.empty() && omega(a, b) > 0;
      const double error = is_known ? summary.standard_errors.omega(a, b) / omega(a, b) : kInfinity;
      if (cells.size() == kMostTraces && error <= cells.back().first) continue;
      if (pairs.count(a, b) == 0 || space.is_fixed(a, b)) continue;
      cells.insert(
          std::ranges::find_if(cells, [&](const auto& cell) { return cell.first < error; }),
          {error, {a, b}});
      cells.resize(std::min(cells.size(), kMostTraces));
    }
  }
  traces_ = cells.size();
  for (std::size_t trace = 0; trace < traces_; ++trace) traced_[trace] = cells[trace].second;
}

}  // namespace mgmoments::runs
