#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/io/hdf5/writer.hpp"
#include "mgmoments/io/tables/node_tables.hpp"

namespace mgmoments::io {

/// The CSV fields of every pair of classes. Formatting a double is the slow part of an export, and
/// this does it once for all the node pairs that share it.
class CellTexts {
 public:
  explicit CellTexts(const std::vector<NamedMatrix>& columns);

  std::string_view operator()(std::size_t a, std::size_t b) const {
    const std::size_t cell = layout_.index(a, b);
    return {characters_.data() + starts_[cell], starts_[cell + 1] - starts_[cell]};
  }

 private:
  PairLayout layout_;
  std::string characters_;
  std::vector<std::size_t> starts_{0};
};

/// The labels as CSV fields.
std::vector<std::string> label_fields(std::span<const std::string> labels);

/// Where an HDF5 file has the labels of an axis.
std::string label_path(std::string_view axis);
void write_labels(hdf5::Writer& file, const DegreeSequence& degrees,
                  const std::vector<std::string>& labels);

/// A rows x columns dataset.
void write_by_node(hdf5::Writer& file, const std::string& name, const ClassMatrix& values,
                   const DegreeSequence& degrees);

/// At most what the labels and HDF5's own structures add to the numbers of a table.
double hdf5_overhead_bytes(const std::vector<std::string>& labels);

}  // namespace mgmoments::io
