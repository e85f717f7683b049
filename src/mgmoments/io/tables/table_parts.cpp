#include "mgmoments/io/tables/table_parts.hpp"

#include "mgmoments/io/tables/csv_writer.hpp"

namespace mgmoments::io {

CellTexts::CellTexts(const std::vector<NamedMatrix>& columns) {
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

std::vector<std::string> label_fields(const std::vector<std::string>& labels) {
  std::vector<std::string> fields;
  fields.reserve(labels.size());
  for (const std::string& label : labels) fields.push_back(csv_text(label));
  return fields;
}

double hdf5_overhead_bytes(const std::vector<std::string>& labels) {
  std::size_t bytes = std::size_t{1} << 14;
  for (const std::string& label : labels) bytes += label.size() + 32;
  return static_cast<double>(bytes);
}

}  // namespace mgmoments::io
