#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace mgmoments::io {

using RowVisitor = std::function<void(std::size_t row, std::span<const double> values)>;

/// Streams the rows of a `side` x `side` matrix of any real type from a .npy file. One saved in
/// Fortran order arrives transposed. Throws InputError for any other shape or content.
void read_npy_rows(const std::filesystem::path& path, std::size_t side, const RowVisitor& visit);

/// Likewise from an HDF5 file: its /omega, or else the only matrix at its root.
void read_hdf5_rows(const std::filesystem::path& path, std::size_t side, const RowVisitor& visit);

/// The /nodes/label that names the rows of such a file; empty if it has none.
std::vector<std::string> read_hdf5_labels(const std::filesystem::path& path);

}  // namespace mgmoments::io
