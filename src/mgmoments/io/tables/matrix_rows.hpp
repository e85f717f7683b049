#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mgmoments::io {

using RowVisitor = std::function<void(std::size_t row, std::span<const double> values)>;

struct MatrixSize {
  MatrixSize(std::size_t side) : rows(side), columns(side) {}
  MatrixSize(std::size_t row_count, std::size_t column_count)
      : rows(row_count), columns(column_count) {}

  /// Throws InputError unless `shape`, such as "3,4", is this size. `name` is that matrix's.
  void require(std::string_view name, std::string_view shape) const;

  std::size_t rows;
  std::size_t columns;
};

/// Streams the rows of a matrix of any real type from a .npy file, in C's or Fortran's order.
/// Throws InputError for any other size or content.
void read_npy_rows(const std::filesystem::path& path, MatrixSize size, const RowVisitor& visit);

/// Likewise from an HDF5 file: its /omega, or else the only matrix at its root.
void read_hdf5_rows(const std::filesystem::path& path, MatrixSize size, const RowVisitor& visit);

/// What names the "rows" or "columns" of such a file: that group's labels, or else /nodes/label.
/// Empty if it has neither.
std::vector<std::string> read_hdf5_labels(const std::filesystem::path& path,
                                          std::string_view axis = "rows");

}  // namespace mgmoments::io
