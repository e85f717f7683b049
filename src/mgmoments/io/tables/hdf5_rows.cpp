#include <fmt/ranges.h>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/hdf5/reader.hpp"
#include "mgmoments/io/tables/matrix_rows.hpp"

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

void read_hdf5_rows(const std::filesystem::path& path, std::size_t side, const RowVisitor& visit) {
  const hdf5::Reader file(path);
  const std::string name = find_matrix(file);
  if (const auto shape = file.shape(name); shape != std::vector{side, side}) {
    throw InputError("{0}: {1} has the shape ({2}), but {3} nodes need ({3},{3})", path.string(),
                     name, fmt::join(shape, ","), side);
  }
  file.square_matrix(name, side, visit);
}

std::vector<std::string> read_hdf5_labels(const std::filesystem::path& path) {
  const hdf5::Reader file(path);
  return file.has("/nodes/label") ? file.texts("/nodes/label") : std::vector<std::string>{};
}

}  // namespace mgmoments::io
