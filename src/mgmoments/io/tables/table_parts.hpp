#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/io/tables/node_tables.hpp"

namespace mgmoments::io {

/// The CSV fields of every pair of classes. Formatting a double is the slow part of an export, and
/// this does it once for all the node pairs that share it.
class CellTexts {
 public:
  explicit CellTexts(const std::vector<NamedMatrix>& columns);

  std::string_view operator()(std::size_t a, std::size_t b) const {
    const std::size_t cell = triangle_index(a, b);
    return {characters_.data() + starts_[cell], starts_[cell + 1] - starts_[cell]};
  }

 private:
  std::string characters_;
  std::vector<std::size_t> starts_{0};
};

/// The labels as CSV fields.
std::vector<std::string> label_fields(const std::vector<std::string>& labels);

/// At most what /nodes/label and HDF5's own structures add to the numbers of a table.
double hdf5_overhead_bytes(const std::vector<std::string>& labels);

}  // namespace mgmoments::io
