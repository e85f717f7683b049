#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/result.hpp"
#include "mgmoments/io/tables/node_tables.hpp"

namespace mgmoments::io {

/// The matrices that a result has, under their names in its file. They point into `result`.
std::vector<NamedMatrix> matrices_of(const Result& result);

enum class ExportShape {
  kMatrix,      ///< rows x columns
  kPairs,       ///< a row for each pair of nodes
  kPublication  ///< a result file without /state
};

struct ExportOptions {
  ExportShape shape = ExportShape::kMatrix;
  std::vector<std::string> moments{"omega"};  ///< one for a matrix; the columns of a pair list
  std::optional<double> at_least;             ///< keeps the pairs whose first column reaches it
  bool labels = true;                         ///< false: nodes are numbered from 0
  bool force = false;
};

/// Writes part of the result file `input` in the format of `output`'s extension. A .npy cannot hold
/// labels, so any that are not just the nodes' numbers go beside it, in NAME.labels.csv.
void export_result(const std::filesystem::path& input, const std::filesystem::path& output,
                   const ExportOptions& options, const Monitor& monitor = {});

/// The writing of export_result(), for a result in memory that came from `input`, if from any file.
void write_export(const OutputFile& file, const Result& result, const std::filesystem::path& input,
                  const ExportOptions& options, const Monitor& monitor = {});

}  // namespace mgmoments::io
