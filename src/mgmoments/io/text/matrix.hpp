#pragma once

#include <cstddef>
#include <filesystem>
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
  std::vector<std::string> row_labels;  ///< either is empty if the file has none
  std::vector<std::string> column_labels;
};

using CellVisitor = std::function<void(std::size_t row, std::size_t column, std::string_view)>;

/// Visits each cell that is not empty, by its place in the file.
MatrixAxes scan_matrix(TableReader& table, MatrixFrame frame, const CellVisitor& visit);

/// The labels that programs give by default: 0, 1, ... or 1, 2, ..., perhaps after V or X.
bool are_serial(std::span<const std::string> labels);

/// For each column, the row of the same node, whose label is then among `row_labels`. Empty if the
/// axes hold different nodes. Throws InputError if most labels match, but not all.
std::vector<std::size_t> match_axes(MatrixAxes& axes);

struct TextMatrix : MatrixAxes {
  std::vector<double> cells;  ///< row by row; NaN for an empty cell, NA or nan
};

/// A table of numbers as it stands, saved in any way that read_table takes. Throws InputError.
TextMatrix read_matrix(const std::filesystem::path& path);

}  // namespace mgmoments::io
