#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace mgmoments::io {

/// A square table of numbers.
struct TextMatrix {
  std::size_t side = 0;
  std::vector<std::string> labels;  ///< of the rows and the columns alike; empty if it has none
  std::vector<double> cells;        ///< row by row; NaN for an empty cell, NA or nan
};

/// Reads a square matrix with labels on its rows, its columns, both or neither, saved in any way
/// that read_table takes. Columns come in the order of the rows. Throws InputError.
TextMatrix read_matrix(const std::filesystem::path& path);

}  // namespace mgmoments::io
