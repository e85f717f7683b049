#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/core/moments.hpp"
#include "mgmoments/io/output_file.hpp"
#include "mgmoments/io/tables/axes.hpp"

namespace mgmoments::io {

enum class TableFormat { kCsv, kNpy, kHdf5 };

/// By the extension: .csv, .npy, or .h5 or .hdf5. Throws InputError on any other.
TableFormat table_format(const std::filesystem::path& path);

struct NamedMatrix {
  std::string name;
  const ClassMatrix* values = nullptr;
};

/// The rows x columns matrix, streamed in the format of the output's extension. A .csv has the
/// labels as its first row and column, a .h5 has them as a result file does, and a .npy has none.
/// Throws WriteError, before writing, if the disk is too small.
void write_node_matrix(const OutputFile& output, const NamedMatrix& matrix,
                       const DegreeSequence& degrees, const std::vector<std::string>& labels);

/// Likewise, a row for each pair of nodes of the model: source, target and the columns. With
/// `at_least`, only the pairs whose first column reaches it. A .csv names nodes by label, and the
/// others by their row and column, from 0.
void write_pair_list(const OutputFile& output, const std::vector<NamedMatrix>& columns,
                     const DegreeSequence& degrees, const std::vector<std::string>& labels,
                     std::optional<double> at_least = std::nullopt);

}  // namespace mgmoments::io
