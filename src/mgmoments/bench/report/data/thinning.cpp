#include "mgmoments/bench/report/data/thinning.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

namespace mgmoments::bench::report {
namespace {

bool plottable(double value) {
  return value > 0 && std::isfinite(value);
}

std::size_t cell_at(double position, std::size_t cells) {
  return std::min(cells - 1, static_cast<std::size_t>(position * static_cast<double>(cells)));
}

/// Positions from 0 to 1 along the range of some values.
class Ruler {
 public:
  explicit Ruler(std::span<const double> values) {
    for (const double value : values) {
      if (!plottable(value)) continue;
      low_ = std::min(low_, value);
      high_ = std::max(high_, value);
    }
    log_span_ = std::log(high_ / low_);
  }

  double logarithmic(double value) const {
    return log_span_ > 0 ? std::log(value / low_) / log_span_ : 0;
  }
  /// Close values here are close on a linear axis and on a logarithmic one.
  double mixed(double value) const {
    return log_span_ > 0 ? (logarithmic(value) + (value - low_) / (high_ - low_)) / 2 : 0;
  }

 private:
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = 0;
  double log_span_ = 0;
};

/// Keeps in each square the point of the highest degrees: hubs are what readers look for.
class ScatterGrid {
 public:
  ScatterGrid(const Ruler& x, const Ruler& y, std::size_t side)
      : x_(x), y_(y), side_(side), slots_(side * side, kFree) {}

  void add(const ScatterPoint& point) {
    std::size_t& slot =
        slots_[cell_at(x_.mixed(point.x), side_) * side_ + cell_at(y_.mixed(point.y), side_)];
    if (slot == kFree) {
      slot = points_.size();
      points_.push_back(point);
    } else {
      ScatterPoint& kept = points_[slot];
      const double pairs = kept.pairs + point.pairs;
      if (std::tie(point.a, point.b) > std::tie(kept.a, kept.b)) kept = point;
      kept.pairs = pairs;
    }
  }

  const std::vector<ScatterPoint>& points() const { return points_; }

 private:
  static constexpr std::size_t kFree = std::numeric_limits<std::size_t>::max();

  Ruler x_;
  Ruler y_;
  std::size_t side_;
  std::vector<std::size_t> slots_;
  std::vector<ScatterPoint> points_;
};

}  // namespace

ClassMatrix pair_counts(const DegreeSequence& degrees) {
  const ClassPairs pairs = degrees.pairs();
  ClassMatrix counts = pairs.table(0.0);
  pairs.for_each(
      [&](std::size_t a, std::size_t b) { counts(a, b) = static_cast<double>(pairs.count(a, b)); });
  return counts;
}

std::array<Degree, 2> cell_degrees(const DegreeSequence& degrees, std::size_t a, std::size_t b) {
  const ClassPairs pairs = degrees.pairs();
  const auto [row, column] = pairs.margins_of(a, b);
  std::array ends{pairs.margin(row).degree, pairs.margin(column).degree};
  if (degrees.model().is_undirected()) std::ranges::sort(ends);
  return ends;
}

bool is_loop_cell(const DegreeSequence& degrees, std::size_t a) {
  return a == degrees.pairs().loop_row();
}

std::size_t Side::class_of(Degree degree) const {
  const auto& classes = degrees.classes();
  return static_cast<std::size_t>(
      std::ranges::lower_bound(classes, degree, {}, &DegreeClass::degree) - classes.begin());
}

std::vector<Side> sides_of(const DegreeSequence& degrees) {
  if (degrees.model().is_undirected()) return {{"both", degrees}};
  return {{"row", DegreeSequence(degrees.row_degrees())},
          {"column", DegreeSequence(degrees.column_degrees())}};
}

std::vector<ScatterPoint> thin_scatter(const DegreeSequence& degrees, const ClassMatrix& x,
                                       const ClassMatrix& y) {
  if (x.empty() || y.empty()) return {};
  constexpr std::size_t kFinestSide = 400;
  const Ruler x_ruler(x.cells());
  const Ruler y_ruler(y.cells());
  ScatterGrid finest(x_ruler, y_ruler, kFinestSide);
  const ClassPairs pairs = degrees.pairs();
  pairs.for_each([&](std::size_t a, std::size_t b) {
    if (!plottable(x(a, b)) || !plottable(y(a, b))) return;
    finest.add({a, b, x(a, b), y(a, b), static_cast<double>(pairs.count(a, b))});
  });
  std::vector<ScatterPoint> points = finest.points();
  for (std::size_t side = kFinestSide; points.size() > kMaxScatterPoints;) {
    side = side * 4 / 5;
    ScatterGrid coarser(x_ruler, y_ruler, side);
    for (const ScatterPoint& point : finest.points()) coarser.add(point);
    points = coarser.points();
  }
  return points;
}

std::vector<Row> tail_rows(std::span<const double> values, std::span<const double> counts) {
  struct Run {
    double least = std::numeric_limits<double>::infinity();
    double greatest = 0;
    double count = 0;
  };
  const Ruler ruler(values);
  std::vector<Run> runs(kMaxTailRows);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!plottable(values[i]) || !plottable(counts[i])) continue;
    Run& run = runs[cell_at(ruler.logarithmic(values[i]), runs.size())];
    run = {std::min(run.least, values[i]), std::max(run.greatest, values[i]),
           run.count + counts[i]};
  }
  const double total = std::accumulate(runs.begin(), runs.end(), 0.0,
                                       [](double sum, const Run& run) { return sum + run.count; });
  std::vector<Row> rows;
  double at_least = total;
  for (const Run& run : runs) {
    if (run.count == 0) continue;
    rows.push_back({run.least, run.greatest, run.count, at_least / total});
    at_least -= run.count;
  }
  return rows;
}

std::vector<ClassBin> bin_classes(const DegreeSequence& degrees, std::size_t limit) {
  const auto& classes = degrees.classes();
  const std::size_t first = classes.front().degree == 0 ? 1 : 0;
  std::vector<ClassBin> singles;
  std::vector<double> values;
  double nodes = 0;
  for (std::size_t c = first; c < classes.size(); ++c) {
    singles.push_back({c, c + 1});
    values.push_back(static_cast<double>(classes[c].degree));
    nodes += static_cast<double>(classes[c].size);
  }
  const Ruler ruler(values);

  // Large classes leave cells empty, so start with more cells than bins.
  std::vector<ClassBin> bins = singles;
  for (std::size_t cells = 4 * limit; bins.size() > limit; --cells) {
    bins.clear();
    double nodes_before = 0;
    std::size_t open_cell = 0;
    for (std::size_t c = first; c < classes.size(); ++c) {
      const auto size = static_cast<double>(classes[c].size);
      const double rank = (nodes_before + size / 2) / nodes;
      const std::size_t cell = cell_at((rank + ruler.logarithmic(values[c - first])) / 2, cells);
      if (bins.empty() || cell != open_cell) bins.push_back({c, c});
      ++bins.back().end;
      open_cell = cell;
      nodes_before += size;
    }
  }
  return bins;
}

}  // namespace mgmoments::bench::report
