#include <array>
#include <cmath>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/networks/tables/tables.hpp"
#include "mgmoments/io/text/matrix_scan.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

struct AdjacencyCell {
  NodeId row;
  NodeId column;
  double value;
};

/// Whether the last row sums the others, as in a pivot table.
bool ends_with_totals(const std::vector<AdjacencyCell>& cells, const MatrixAxes& axes) {
  if (axes.labels.empty() || !is_total_name(axes.labels.back())) return false;
  std::array<double, 2> sums{};
  for (const AdjacencyCell& cell : cells) sums[cell.row + 1 == axes.rows] += cell.value;
  return std::abs(sums[0] - sums[1]) < 1e-3 * sums[0];
}

[[noreturn]] void refuse_oblong_table(std::string_view rows, std::size_t columns) {
  throw InputError(
      "{} of {} numbers make no adjacency matrix. For an edge list, name the columns with "
      "--columns; a bipartite network is refused, since this model would join nodes of one side",
      rows, columns);
}

}  // namespace

Network read_adjacency_matrix(TableReader& table, const ReadOptions& options) {
  if (!table.sample_is_whole() && table.sample().size() > 2 * table.written_width()) {
    refuse_oblong_table(fmt::format("over {} rows", table.sample().size()), table.width());
  }
  std::vector<AdjacencyCell> cells;
  std::vector<std::size_t> line_of_row;
  // NA may fill the diagonal and one triangle.
  std::array<bool, 2> has_gaps{};
  const auto keep = [&](std::size_t row, std::size_t column, std::string_view text) {
    if (text == "0") return;
    if (!is_digit(text.front()) && is_missing(text)) {
      if (row != column) has_gaps[row < column] = true;
      if (has_gaps[0] && has_gaps[1]) throw InputError("a weight is missing; write 0 for no edge");
      return;
    }
    const double value = parse_table_number(text, table, options);
    if (value == 0) return;
    require_node_count(row + 1);
    cells.push_back({static_cast<NodeId>(row), static_cast<NodeId>(column), value});
    line_of_row.resize(row + 1, table.input().line());
  };
  MatrixAxes axes = scan_matrix(table, detect_frame(table, options.header), keep);
  if (axes.rows != axes.columns) refuse_oblong_table(count_of(axes.rows, "row"), axes.columns);
  if (axes.row_of_column.empty()) refuse_bipartite("its rows and columns have different labels");
  require_unnamed_weights(options, "an adjacency matrix", "header");
  require_distinct_labels(axes.labels);
  if (ends_with_totals(cells, axes)) {
    throw InputError("the last row and column are totals, not a node; remove them");
  }

  NetworkBuilder builder(options,
                         axes.labels.empty() ? "adjacency matrix" : "adjacency matrix with labels");
  for (const AdjacencyCell& cell : cells) {
    table.input().blame_line(line_of_row[cell.row]);
    builder.add_cell(cell.row, static_cast<NodeId>(axes.row_of_column[cell.column]), cell.value);
  }
  table.input().blame_line(0);
  return builder.finish(axes.labels.empty() ? index_labels(axes.rows) : std::move(axes.labels));
}

}  // namespace mgmoments::io
