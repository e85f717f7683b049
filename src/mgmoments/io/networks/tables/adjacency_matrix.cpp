#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <set>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/sides.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/networks/tables/tables.hpp"
#include "mgmoments/io/text/matrix.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

struct AdjacencyCell {
  NodeId row;
  NodeId column;
  double value;
};

/// Whether the last row or column sums the others, as in a pivot table.
bool ends_with_totals(const std::vector<AdjacencyCell>& cells,
                      const std::vector<std::string>& labels, NodeId AdjacencyCell::* axis) {
  if (labels.empty() || !is_total_name(labels.back())) return false;
  std::array<double, 2> sums{};
  for (const AdjacencyCell& cell : cells) sums[cell.*axis + 1 == labels.size()] += cell.value;
  return std::abs(sums[0] - sums[1]) < 1e-3 * sums[0];
}

/// Whether the first row or column could hold numbers that are labels, such as years: they ascend,
/// or in a table of rows by columns they tower over the other cells.
bool could_be_labels(const std::vector<AdjacencyCell>& cells, NodeId AdjacencyCell::* axis,
                     std::size_t length, bool has_sides) {
  std::vector<double> line;
  double most = 0;
  for (const AdjacencyCell& cell : cells) {
    if (cell.*axis == 0) line.push_back(cell.value);
    if (cell.row > 0 && cell.column > 0) most = std::max(most, cell.value);
  }
  const std::set<double> distinct(line.begin(), line.end());
  if (distinct.size() < std::max<std::size_t>(2, line.size()) || line.size() + 1 < length)
    return false;
  return (line.size() > 4 && std::ranges::is_sorted(line)) ||
         (has_sides && most > 0 && *distinct.begin() > 2 * most);
}

/// Without labels on both axes, nothing says which of these it is.
[[noreturn]] void refuse_oblong_table(std::string_view rows, std::size_t columns) {
  throw InputError(
      "{} of {} numbers make no adjacency matrix; for a table of rows by columns, pass --shape "
      "bipartite; for an edge list, name the columns with --columns; and for a node and its "
      "neighbours a row, pass --format adjacency",
      rows, columns);
}

}  // namespace

Listing read_adjacency_matrix(TableReader& table, const ReadOptions& options) {
  const bool is_asked = options.asked_shape() == Shape::kBipartite;
  const MatrixFrame frame = detect_frame(table, options.header);
  if (!is_asked && !frame.has_header && table.sample().size() > 2 * table.width() &&
      !table.sample_is_whole()) {
    refuse_oblong_table(fmt::format("over {} rows", table.sample().size()), table.width());
  }
  std::vector<AdjacencyCell> cells;
  std::vector<std::size_t> line_of_row;
  // NA may fill the diagonal and one triangle.
  std::array<bool, 3> has_gaps{};  // below, above and anywhere
  std::array<bool, 2> has_numbers{};
  const auto keep = [&](std::size_t row, std::size_t column, std::string_view text) {
    if (!is_digit(text.front()) && is_missing(text)) {
      if (row != column) has_gaps[row < column] = true;
      has_gaps[2] = true;
      if (has_gaps[0] && has_gaps[1]) throw InputError("a weight is missing; write 0 for no edge");
      return;
    }
    if (row != column) has_numbers[row < column] = true;
    if (text == "0") return;
    auto value = parse_table_number(text, table, options);
    if (!value && parse_truth(text)) value = parse_presence(text);
    if (!value) throw InputError("the cell {} is not a finite number", shown(text));
    if (value == 0) return;
    require_node_count(row + 1);
    cells.push_back({static_cast<NodeId>(row), static_cast<NodeId>(column), *value});
    line_of_row.resize(row + 1, table.input().line());
  };
  MatrixAxes axes = scan_matrix(table, frame, keep);
  const bool is_labelled = !axes.row_labels.empty() && !axes.column_labels.empty();
  const bool is_half_numbered =
      is_labelled && are_serial(axes.row_labels) != are_serial(axes.column_labels);
  // Numbered rows of larger numbers could as well be those of an edge list.
  const bool is_plain =
      is_labelled && (is_word(axes.row_labels.back()) ||
                      std::ranges::all_of(cells, [](const auto& cell) { return cell.value == 1; }));
  const auto row_of_column = is_asked ? std::vector<std::size_t>() : match_axes(axes);
  const bool has_sides = row_of_column.empty();
  if (!options.header && !frame.has_header &&
      (has_sides || options.format == NetworkFormat::kAuto) &&
      could_be_labels(cells, &AdjacencyCell::row, axes.columns, has_sides)) {
    throw InputError("the first row could hold labels; say with --header yes or --header no");
  }
  if (has_sides && !is_plain && !is_asked)
    refuse_oblong_table(count_of(axes.rows, "row"), axes.columns);
  if (!options.header && has_sides && !frame.has_row_labels &&
      could_be_labels(cells, &AdjacencyCell::column, axes.rows, true)) {
    throw InputError(
        "the first column could hold labels; if so, give the file a header whose first cell is "
        "empty, and if not, pass --header {}",
        frame.has_header ? "yes" : "no");
  }
  require_unnamed_weights(options, "a matrix", "header");
  if (has_sides && has_gaps[2]) throw InputError("a weight is missing; write 0 for no edge");
  if (ends_with_totals(cells, axes.row_labels, &AdjacencyCell::row) ||
      ends_with_totals(cells, axes.column_labels, &AdjacencyCell::column)) {
    throw InputError("the last row or column holds totals, and is no node; remove it");
  }

  const bool has_labels = !axes.row_labels.empty() || !axes.column_labels.empty();
  ListingBuilder builder(
      options, Listing::Form::kMatrix,
      fmt::format("{}matrix{}", has_sides ? "" : "adjacency ", has_labels ? " with labels" : ""));
  // One triangle alone is a symmetric matrix, written in half.
  const Direction direction =
      has_numbers[0] && has_numbers[1] ? Direction::kOneWay : Direction::kUnsaid;
  for (const AdjacencyCell& cell : cells) {
    table.input().blame_line(line_of_row[cell.row]);
    builder.add_cell(cell.row, has_sides ? axes.rows + cell.column : row_of_column[cell.column],
                     cell.value, direction);
  }
  table.input().blame_line(0);
  std::vector<std::string> labels = checked_labels(std::move(axes.row_labels), axes.rows);
  if (has_sides) {
    std::ranges::move(checked_labels(std::move(axes.column_labels), axes.columns),
                      std::back_inserter(labels));
    builder.listing().sides = matrix_sides(axes.rows, axes.columns, is_labelled);
  } else if (is_half_numbered) {
    builder.listing().sides = {Sides::Basis::kPossible, "only one axis has names"};
  }
  return builder.finish(std::move(labels), table.remarks());
}

}  // namespace mgmoments::io
