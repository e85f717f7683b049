#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "mgmoments/bench/report/data/figure_table.hpp"
#include "mgmoments/core/degrees.hpp"
#include "mgmoments/core/moments.hpp"

/// Cuts up to K x K numbers down to what a figure can show. Whatever is not positive and finite
/// has no place on a logarithmic axis, and is passed over.
namespace mgmoments::bench::report {

inline constexpr std::size_t kMaxScatterPoints = 600;
inline constexpr std::size_t kMaxTailRows = 300;
inline constexpr std::size_t kMaxMapBins = 80;

/// The node pairs in each pair of classes.
ClassMatrix pair_counts(const DegreeSequence& degrees);

/// The degrees that a cell's edges add to: its row's and its column's, or ascending if undirected.
std::array<Degree, 2> cell_degrees(const DegreeSequence& degrees, std::size_t a, std::size_t b);

/// Whether the cell holds only loops.
bool is_loop_cell(const DegreeSequence& degrees, std::size_t a);

/// The rows or the columns of the adjacency matrix, as far as a figure tells them apart.
struct Side {
  std::string name;        ///< "both", "row" or "column"
  DegreeSequence degrees;  ///< of that side alone, as if undirected

  /// The class that has this degree.
  std::size_t class_of(Degree degree) const;
};

/// One for an undirected model, and else the rows and then the columns.
std::vector<Side> sides_of(const DegreeSequence& degrees);

/// One pair of classes in a scatter plot, standing for those that would be drawn on top of it.
struct ScatterPoint {
  std::size_t a = 0;  ///< its cell
  std::size_t b = 0;
  double x = 0;
  double y = 0;
  double pairs = 0;  ///< node pairs that it stands for, its own included
};

/// At most kMaxScatterPoints real points, one for each occupied square of a grid that is fine on
/// both linear and logarithmic axes. Nothing is averaged, so every outlier stays in view.
std::vector<ScatterPoint> thin_scatter(const DegreeSequence& degrees, const ClassMatrix& x,
                                       const ClassMatrix& y);

/// The distribution of `values`, each occurring `counts` times, as at most kMaxTailRows rows of
/// (least value, greatest value, count, exact share of the counts at or above the least value).
std::vector<Row> tail_rows(std::span<const double> values, std::span<const double> counts);

/// Neighbouring degree classes that share one row of a heat map.
struct ClassBin {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// At most `limit` bins that cover the classes of positive degree. Each is narrow both in its share
/// of the nodes and in its ratio of degrees, unless it is one class.
std::vector<ClassBin> bin_classes(const DegreeSequence& degrees, std::size_t limit);

}  // namespace mgmoments::bench::report
