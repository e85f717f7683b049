#include "mgmoments/io/tables/axes.hpp"

#include <algorithm>
#include <stdexcept>

namespace mgmoments::io {

Axis row_axis(const DegreeSequence& degrees) {
  const std::size_t first_class = degrees.column_class_count();
  return {.name = degrees.model().is_undirected() ? "nodes" : "rows",
          .first_node = 0,
          .node_count = degrees.row_count(),
          .first_class = first_class,
          .class_count = degrees.class_count() - first_class,
          .first_margin = first_class};
}

Axis column_axis(const DegreeSequence& degrees) {
  const Model& model = degrees.model();
  return {
      .name = model.is_undirected() ? "nodes" : "columns",
      .first_node = degrees.first_column(),
      .node_count = degrees.column_count(),
      .first_class = 0,
      .class_count = model.is_bipartite() ? degrees.column_class_count() : degrees.class_count(),
      .first_margin = model.is_directed() ? degrees.class_count() : 0};
}

std::vector<Axis> axes_of(const DegreeSequence& degrees) {
  if (degrees.model().is_undirected()) return {row_axis(degrees)};
  return {row_axis(degrees), column_axis(degrees)};
}

std::vector<std::int64_t> classes_along(const Axis& axis, const DegreeSequence& degrees) {
  std::vector<std::int64_t> classes(axis.node_count);
  for (std::size_t index = 0; index < classes.size(); ++index) {
    classes[index] =
        static_cast<std::int64_t>(degrees.class_of(axis.first_node + index) - axis.first_class);
  }
  return classes;
}

std::vector<Degree> class_degrees(const Axis& axis, const DegreeSequence& degrees) {
  std::vector<Degree> sums(axis.class_count);
  for (std::size_t index = 0; index < sums.size(); ++index) {
    sums[index] = degrees.pairs().margin(axis.first_margin + index).degree;
  }
  return sums;
}

std::vector<std::int64_t> class_sizes(const Axis& axis, const DegreeSequence& degrees) {
  std::vector<std::int64_t> sizes(axis.class_count);
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    sizes[index] = static_cast<std::int64_t>(degrees.classes()[axis.first_class + index].size);
  }
  return sizes;
}

std::span<const double> margins_along(const Axis& axis, const std::vector<double>& by_margin) {
  if (by_margin.size() < axis.first_margin + axis.class_count) {
    throw std::invalid_argument("beta needs a value for each margin");
  }
  return std::span(by_margin).subspan(axis.first_margin, axis.class_count);
}

void copy_class_row(const ClassMatrix& values, std::size_t a, std::span<double> row) {
  const std::size_t own = values.layout().is_triangle() ? std::min(a + 1, row.size()) : row.size();
  std::copy_n(&values(a, 0), own, row.begin());
  for (std::size_t b = own; b < row.size(); ++b) row[b] = values(a, b);
}

void expand_row(const ClassMatrix& values, const DegreeSequence& degrees, std::size_t node,
                std::span<double> row) {
  // Gathering the class's row first spares the long loop the scattered half of a triangle.
  std::vector<double> by_class(column_axis(degrees).class_count);
  copy_class_row(values, degrees.class_of(node), by_class);
  const std::size_t first = degrees.first_column();
  for (std::size_t column = 0; column < row.size(); ++column) {
    row[column] = by_class[degrees.class_of(first + column)];
  }
  if (degrees.model().is_bipartite()) return;
  const auto [a, b] = degrees.cell_of(node, node);
  row[node] = degrees.has_pair(node, node) ? values(a, b) : 0;
}

std::span<const double> stored_cells(const ClassMatrix& values, const DegreeSequence& degrees) {
  const std::span cells(values.cells());
  return has_loop_row(degrees.model()) && !cells.empty() ? cells.first(cells.size() - 1) : cells;
}

}  // namespace mgmoments::io
