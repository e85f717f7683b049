#include "mgmoments/io/text/matrix.hpp"

#include <limits>

#include "mgmoments/io/text/matrix_scan.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {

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
    MatrixAxes axes = scan_matrix(table, detect_frame(table), keep);
    if (axes.rows != axes.columns) {
      throw InputError("the matrix is {} by {}, not square", axes.rows, axes.columns);
    }
    match_axes(axes);
    if (axes.row_of_column.empty()) throw InputError("the rows and columns have different labels");

    TextMatrix matrix{axes.rows, std::move(axes.labels), {}};
    matrix.cells.assign(matrix.side * matrix.side, kNoValue);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t column = 0; column < rows[row].size(); ++column) {
        matrix.cells[row * matrix.side + axes.row_of_column[column]] = rows[row][column];
      }
    }
    return matrix;
  });
}

}  // namespace mgmoments::io
