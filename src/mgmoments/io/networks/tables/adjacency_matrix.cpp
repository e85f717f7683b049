#include <array>
#include <cmath>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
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

/// Without labels on both axes, nothing says which of the two it is.
[[noreturn]] void refuse_oblong_table(std::string_view rows, std::size_t columns) {
  throw InputError(
      "{} of {} numbers make no adjacency matrix, and could be an edge list or a bipartite "
      "network; for an edge list, name the columns with --columns, and for a node and its "
      "neighbours a row, pass --format adjacency",
      rows, columns);
}

}  // namespace

Listing read_adjacency_matrix(TableReader& table, const ReadOptions& options) {
  if (!table.sample_is_whole() && table.sample().size() > 2 * table.written_width()) {
    refuse_oblong_table(fmt::format("over {} rows", table.sample().size()), table.width());
  }
  std::vector<AdjacencyCell> cells;
  std::vector<std::size_t> line_of_row;
  // NA may fill the diagonal and one triangle.
  std::array<bool, 2> has_gaps{};
  std::array<bool, 2> has_numbers{};
  const auto keep = [&](std::size_t row, std::size_t column, std::string_view text) {
    if (!is_digit(text.front()) && is_missing(text)) {
      if (row != column) has_gaps[row < column] = true;
      if (has_gaps[0] && has_gaps[1]) throw InputError("a weight is missing; write 0 for no edge");
      return;
    }
    if (row != column) has_numbers[row < column] = true;
    if (text == "0") return;
    const double value = parse_table_number(text, table, options, "cell");
    if (value == 0) return;
    require_node_count(row + 1);
    cells.push_back({static_cast<NodeId>(row), static_cast<NodeId>(column), value});
    line_of_row.resize(row + 1, table.input().line());
  };
  MatrixAxes axes = scan_matrix(table, detect_frame(table, options.header), keep);
  const bool has_two_sides = axes.row_of_column.empty();
  if (has_two_sides && (axes.labels.empty() || axes.column_labels.empty())) {
    refuse_oblong_table(count_of(axes.rows, "row"), axes.columns);
  }
  if (!has_two_sides) {
    require_unnamed_weights(options, "an adjacency matrix", "header");
    require_distinct_labels(axes.labels);
    if (ends_with_totals(cells, axes)) {
      throw InputError("the last row and column are totals, not a node; remove them");
    }
  }

  ListingBuilder builder(options,
                         axes.labels.empty() ? "adjacency matrix" : "adjacency matrix with labels");
  // One triangle alone is a symmetric matrix, written in half.
  const bool directed = has_numbers[0] && has_numbers[1];
  for (const AdjacencyCell& cell : cells) {
    table.input().blame_line(line_of_row[cell.row]);
    const std::size_t column = has_two_sides ? cell.column : axes.row_of_column[cell.column];
    builder.add_cell(cell.row, static_cast<NodeId>(column), cell.value, directed);
  }
  for (const std::string& remark : table.remarks()) builder.remark(remark);
  table.input().blame_line(0);
  Listing listing =
      builder.finish(axes.labels.empty() ? index_labels(axes.rows) : std::move(axes.labels));
  if (has_two_sides) {
    listing.sides = {Sides::Basis::kTable,
                     "its rows and columns have different labels",
                     {},
                     std::move(axes.column_labels)};
  }
  return listing;
}

}  // namespace mgmoments::io
