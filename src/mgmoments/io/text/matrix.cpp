#include "mgmoments/io/text/matrix.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <unordered_map>

#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

using AxisLabels = std::span<const std::string>;

/// R rewrites the column "East Asia" as East.Asia, and "7" as X7.
bool is_same_but_for_r(const std::string& row, const std::string& column) {
  return folded(row) == folded(column) || folded("X" + row) == folded(column);
}

/// Whether a first row of numbers holds labels.
bool has_numeric_header(const TableReader& table) {
  const std::span<const TableRow> rows = table.sample();
  const AxisLabels first = rows.front().fields;
  const AxisLabels second = rows[1].fields;
  if (parse_cell(first.front()) || first.size() < second.size()) {
    // R leaves out the corner.
    const bool lacks_corner =
        first.size() + 1 == second.size() &&
        (table.dialect().is_spaced() || (first[0] == second[0] && first[0] != "0"));
    if (lacks_corner) return true;
    return are_serial(first) && (!table.sample_is_whole() || rows.size() == first.size() + 1);
  }
  // An empty corner may be the start of an empty diagonal.
  if (is_missing(first.front()) && second.size() > 1 && is_missing(second[1])) {
    return second.size() > 2 && is_missing(second[2]) && is_word(second[0]);
  }
  if (first.front().empty()) return true;
  if (is_word(first.front()) && is_word(second[0])) return false;
  return are_serial(first.subspan(1)) || std::ranges::count(first.subspan(1), second[0]) > 0;
}

}  // namespace

bool are_serial(AxisLabels labels) {
  const auto count_from = [&](std::size_t number) {
    return std::ranges::all_of(labels, [&](std::string_view label) {
      if (label.starts_with('V') || label.starts_with('X')) label.remove_prefix(1);
      return parse_digits(label) == number++;
    });
  };
  return count_from(0) || count_from(1);
}

std::vector<std::size_t> match_axes(MatrixAxes& axes) {
  auto& [rows, columns, row_labels, column_labels] = axes;
  if (rows != columns) return {};
  std::unordered_map<std::string_view, std::size_t> row_named;
  for (std::size_t row = 0; row < row_labels.size(); ++row) row_named.emplace(row_labels[row], row);
  std::vector<std::size_t> matches;
  for (const std::string& label : column_labels) {
    if (auto row = row_named.extract(label)) matches.push_back(row.mapped());
  }
  if (matches.size() == rows) return matches;
  if (!std::ranges::equal(row_labels, column_labels, is_same_but_for_r)) {
    if (row_labels.empty() || (are_serial(row_labels) && !are_serial(column_labels))) {
      row_labels = column_labels;
    } else if (!are_serial(column_labels)) {
      if (2 * matches.size() <= rows) return {};
      if (row_named.empty()) throw InputError("two rows have the same label");
      throw InputError("no column has the label of the row {}", shown(row_named.begin()->first));
    }
  }
  matches.resize(rows);
  std::iota(matches.begin(), matches.end(), 0);
  return matches;
}

MatrixFrame detect_frame(const TableReader& table, std::optional<bool> header) {
  const std::span<const TableRow> rows = table.sample();
  if (rows.size() < 2) return {};
  const AxisLabels first = rows.front().fields;
  MatrixFrame frame;
  frame.has_header =
      header.value_or(std::ranges::any_of(first.subspan(1), is_word) || has_numeric_header(table));
  frame.has_row_labels = is_word(rows.back().fields.front());
  if (frame.has_header && !frame.has_row_labels) {
    std::vector<std::string> starts;
    for (const TableRow& row : rows.subspan(1)) starts.push_back(row.fields[0]);
    const auto heads_a_column = [&](const std::string& name) {
      return is_same_but_for_r(starts[0], name);
    };
    const bool may_be_square = !table.sample_is_whole() || rows.size() == first.size();
    const bool is_cornered =
        (may_be_square && std::ranges::any_of(first.subspan(1), heads_a_column)) ||
        ((may_be_square || rows.size() > 4) && are_serial(starts));
    const bool has_corner = is_cornered && (is_word(first[0]) || rows.size() == first.size());
    frame.has_row_labels = first.front().empty() || first.size() < table.width() || has_corner;
  }
  return frame;
}

MatrixAxes scan_matrix(TableReader& table, MatrixFrame frame, const CellVisitor& visit) {
  std::vector<std::string> column_labels;
  std::vector<std::string> row_labels;
  std::size_t header_width = 0;
  if (frame.has_header && table.next()) {
    header_width = table.written_width();
    std::ranges::for_each(table.fields(), require_utf8);
    column_labels.assign(table.fields().begin(), table.fields().end());
  }
  const std::size_t first_cell = frame.has_row_labels ? 1 : 0;
  MatrixAxes axes;
  std::size_t least_width = std::numeric_limits<std::size_t>::max();
  std::size_t shortest_line = 0;
  std::size_t filled = 0;
  for (; table.next(); ++axes.rows) {
    const std::vector<std::string_view>& fields = table.fields();
    if (frame.has_row_labels) require_utf8(row_labels.emplace_back(fields.front()));
    for (std::size_t field = first_cell; field < fields.size(); ++field) {
      if (fields[field].empty()) continue;
      visit(axes.rows, field - first_cell, fields[field]);
      ++filled;
    }
    axes.columns = std::max(axes.columns, fields.size() - first_cell);
    if (table.written_width() - first_cell < least_width) {
      least_width = table.written_width() - first_cell;
      shortest_line = table.input().line();
    }
  }
  if (axes.rows == 0) throw InputError("holds no matrix");
  // The last columns may be empty, as that of a lower triangle is.
  if (header_width == least_width + first_cell && !column_labels.empty()) {
    axes.columns = std::max(axes.columns, column_labels.size() - first_cell);
  } else if (axes.columns + 1 == axes.rows && least_width >= axes.rows &&
             filled < axes.rows * axes.columns) {
    axes.columns = axes.rows;
  }
  if (least_width < axes.columns) {
    table.input().blame_line(shortest_line);
    throw InputError("the row has {} of the {} cells that others have", least_width, axes.columns);
  }
  if (frame.has_header && frame.has_row_labels && column_labels.size() == axes.columns + 1) {
    column_labels.erase(column_labels.begin());
  }
  if (frame.has_header && column_labels.size() != axes.columns) {
    throw InputError("the header names {} columns, and the rows have {}", column_labels.size(),
                     axes.columns);
  }
  axes.row_labels = std::move(row_labels);
  axes.column_labels = std::move(column_labels);
  return axes;
}

TextMatrix read_matrix(const std::filesystem::path& path) {
  constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();
  TextInput input(path);
  return input.locating_errors([&] {
    TableReader table(input);
    std::vector<std::vector<double>> rows;
    const auto keep = [&](std::size_t row, std::size_t column, std::string_view cell) {
      const auto value = parse_cell(cell);
      if (!value && !is_missing(cell)) throw InputError("{} is not a finite number", shown(cell));
      rows.resize(row + 1);
      rows[row].resize(column, kNoValue);
      rows[row].push_back(value.value_or(kNoValue));
    };
    TextMatrix matrix{scan_matrix(table, detect_frame(table), keep), {}};
    matrix.cells.assign(matrix.rows * matrix.columns, kNoValue);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::ranges::copy(rows[row], matrix.cells.data() + row * matrix.columns);
    }
    return matrix;
  });
}

}  // namespace mgmoments::io
