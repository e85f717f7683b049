#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/core/degrees.hpp"

// How a table by pairs of classes spreads over the rows and columns of the adjacency matrix.
namespace mgmoments::io {

/// The nodes along the rows or the columns, with their classes and margins.
struct Axis {
  std::string_view name;  ///< "rows" or "columns", or "nodes" where those are one
  std::size_t first_node = 0;
  std::size_t node_count = 0;
  std::size_t first_class = 0;
  std::size_t class_count = 0;
  std::size_t first_margin = 0;

  std::span<const std::string> labels_in(const std::vector<std::string>& all) const {
    return std::span(all).subspan(first_node, node_count);
  }
};

Axis row_axis(const DegreeSequence& degrees);
Axis column_axis(const DegreeSequence& degrees);
/// Both, or the one of an undirected model.
std::vector<Axis> axes_of(const DegreeSequence& degrees);

/// For each node of an axis, its class, counted from that axis's first.
std::vector<std::int64_t> classes_along(const Axis& axis, const DegreeSequence& degrees);

/// For each class of an axis, its sum along that axis, or its number of nodes.
std::vector<Degree> class_degrees(const Axis& axis, const DegreeSequence& degrees);
std::vector<std::int64_t> class_sizes(const Axis& axis, const DegreeSequence& degrees);

/// A value for each node of an axis, from one for each of its classes.
template <typename T>
std::vector<T> expand_by_node(std::span<const T> by_class, const Axis& axis,
                              const DegreeSequence& degrees) {
  std::vector<T> by_node(axis.node_count);
  for (std::size_t index = 0; index < by_node.size(); ++index) {
    by_node[index] = by_class[degrees.class_of(axis.first_node + index) - axis.first_class];
  }
  return by_node;
}

/// The part of a value for each margin, such as beta, that belongs to an axis.
std::span<const double> margins_along(const Axis& axis, const std::vector<double>& by_margin);

/// The cells of class `a`, or of the loops' row, with every class of columns.
void copy_class_row(const ClassMatrix& values, std::size_t a, std::span<double> row);

/// One row of the rows x columns matrix that `values` stands for. Its diagonal counts loops, and is
/// zero in a model without them.
void expand_row(const ClassMatrix& values, const DegreeSequence& degrees, std::size_t node,
                std::span<double> row);

/// The cells that a file keeps, in order: all but the unused last one of a row of loops.
std::span<const double> stored_cells(const ClassMatrix& values, const DegreeSequence& degrees);

/// Whether loops have a row of their own in the model's tables.
constexpr bool has_loop_row(const Model& model) {
  return model.is_undirected() && model.has_loops();
}

}  // namespace mgmoments::io
