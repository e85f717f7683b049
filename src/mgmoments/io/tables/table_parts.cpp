#include "mgmoments/io/tables/table_parts.hpp"

#include "mgmoments/io/tables/csv_writer.hpp"

namespace mgmoments::io {

CellTexts::CellTexts(const std::vector<NamedMatrix>& columns)
    : layout_(columns.front().values->layout()) {
  const std::size_t cells = columns.front().values->cells().size();
  starts_.reserve(cells + 1);
  for (std::size_t cell = 0; cell < cells; ++cell) {
    for (const NamedMatrix& column : columns) {
      characters_.append(csv_number(column.values->cells()[cell])).push_back(',');
    }
    characters_.pop_back();
    starts_.push_back(characters_.size());
  }
}

std::vector<std::string> label_fields(std::span<const std::string> labels) {
  std::vector<std::string> fields;
  fields.reserve(labels.size());
  for (const std::string& label : labels) fields.push_back(csv_text(label));
  return fields;
}

std::string label_path(std::string_view axis) {
  return "/" + std::string(axis) + "/label";
}

void write_labels(hdf5::Writer& file, const DegreeSequence& degrees,
                  const std::vector<std::string>& labels) {
  for (const Axis& axis : axes_of(degrees))
    file.texts(label_path(axis.name), axis.labels_in(labels));
}

void write_by_node(hdf5::Writer& file, const std::string& name, const ClassMatrix& values,
                   const DegreeSequence& degrees) {
  file.matrix(
      name, degrees.row_count(), degrees.column_count(),
      [&](std::size_t node, std::span<double> row) { expand_row(values, degrees, node, row); });
}

double hdf5_overhead_bytes(const std::vector<std::string>& labels) {
  std::size_t bytes = std::size_t{1} << 14;
  for (const std::string& label : labels) bytes += 2 * (label.size() + 16);
  return static_cast<double>(bytes);
}

}  // namespace mgmoments::io
