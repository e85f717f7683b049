#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/io/text/table_reader.hpp"

namespace mgmoments::io {

/// Which of a table's edges hold labels, if it is a matrix.
struct MatrixFrame {
  bool has_header = false;
  bool has_row_labels = false;
};

MatrixFrame detect_frame(const TableReader& table, std::optional<bool> header = {});

struct MatrixAxes {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<std::string> labels;
  /// For each column, the row of the same node. Empty unless both axes hold the same nodes.
  std::vector<std::size_t> row_of_column;
  std::vector<std::string> column_labels;  ///< where they do not
};

using CellVisitor = std::function<void(std::size_t row, std::size_t column, std::string_view)>;

/// Visits each cell that is not empty, by its place in the file.
MatrixAxes scan_matrix(TableReader& table, MatrixFrame frame, const CellVisitor& visit);

/// Fills `row_of_column` for a square matrix, unless its axes have different labels.
void match_axes(MatrixAxes& axes);

}  // namespace mgmoments::io
