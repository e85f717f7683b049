#include <fmt/ranges.h>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/hdf5/reader.hpp"
#include "mgmoments/io/tables/matrix_rows.hpp"
#include "mgmoments/io/tables/table_parts.hpp"

namespace mgmoments::io {
namespace {

std::string find_matrix(const hdf5::Reader& file) {
  if (file.has("/omega")) return "/omega";
  auto names = file.datasets("/");
  std::erase_if(names, [&](const std::string& name) {
    return name.rfind('/') != 0 || file.shape(name).size() != 2;
  });
  if (names.empty()) throw InputError("{} holds no matrix at its root", file.path().string());
  if (names.size() > 1) {
    throw InputError("{} holds several matrices ({}): name the one to use /omega",
                     file.path().string(), fmt::join(names, ", "));
  }
  return names.front();
}

}  // namespace

void MatrixSize::require(std::string_view name, std::string_view shape) const {
  if (shape == fmt::format("{},{}", rows, columns)) return;
  const bool is_transposed = shape == fmt::format("{},{}", columns, rows);
  throw InputError("{} has the shape ({}), but {} need ({},{}){}", name, shape,
                   rows == columns ? fmt::format("{} nodes", rows)
                                   : fmt::format("{} rows and {} columns", rows, columns),
                   rows, columns, is_transposed ? ": save it transposed" : "");
}

void read_hdf5_rows(const std::filesystem::path& path, MatrixSize size, const RowVisitor& visit) {
  const hdf5::Reader file(path);
  const std::string name = find_matrix(file);
  size.require(path.string() + ": " + name, fmt::format("{}", fmt::join(file.shape(name), ",")));
  file.matrix(name, size.rows, size.columns, visit);
}

std::vector<std::string> read_hdf5_labels(const std::filesystem::path& path,
                                          std::string_view axis) {
  const hdf5::Reader file(path);
  for (const std::string& name : {label_path(axis), label_path("nodes")}) {
    if (file.has(name)) return file.texts(name);
  }
  return {};
}

}  // namespace mgmoments::io
