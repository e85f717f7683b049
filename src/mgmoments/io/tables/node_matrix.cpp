#include <algorithm>
#include <cctype>
#include <ostream>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/hdf5/writer.hpp"
#include "mgmoments/io/tables/csv_writer.hpp"
#include "mgmoments/io/tables/node_tables.hpp"
#include "mgmoments/io/tables/npy.hpp"
#include "mgmoments/io/tables/table_parts.hpp"

namespace mgmoments::io {
namespace {

double binary_matrix_bytes(const DegreeSequence& degrees) {
  return static_cast<double>(degrees.row_count() * degrees.column_count()) * sizeof(double);
}

void write_csv_matrix(const OutputFile& output, const NamedMatrix& matrix,
                      const DegreeSequence& degrees, const std::vector<std::string>& labels) {
  const CellTexts cells({matrix});
  const auto names = label_fields(labels);
  double bytes = 1;
  const Model& model = degrees.model();
  for (const std::string& name : names) {
    bytes += static_cast<double>(model.is_bipartite() ? name.size() + 1 : 2 * (name.size() + 2));
  }
  degrees.pairs().for_each([&](std::size_t a, std::size_t b) {
    const bool is_mirrored = model.is_undirected() && a != degrees.pairs().loop_row();
    bytes += (is_mirrored ? 2 : 1) *
             static_cast<double>(degrees.pairs().count(a, b) * (cells(a, b).size() + 1));
  });
  output.require_space(bytes);
  output.write_stream([&](std::ostream& stream) {
    CsvWriter csv(stream);
    csv.text("");
    for (const std::string& name : column_axis(degrees).labels_in(names)) csv.verbatim(name);
    csv.end_row();
    for (std::size_t row = 0; row < degrees.row_count(); ++row) {
      csv.verbatim(names[row]);
      for (std::size_t column = degrees.first_column(); column < names.size(); ++column) {
        const auto [a, b] = degrees.cell_of(row, column);
        csv.verbatim(degrees.has_pair(row, column) ? cells(a, b) : "0");
      }
      csv.end_row();
    }
  });
}

void write_npy_matrix(const OutputFile& output, const ClassMatrix& values,
                      const DegreeSequence& degrees) {
  std::vector<double> row(degrees.column_count());
  const std::string header = npy_header(npy_native_type("f8"), {degrees.row_count(), row.size()});
  output.require_space(static_cast<double>(header.size()) + binary_matrix_bytes(degrees));
  output.write_stream([&](std::ostream& stream) {
    stream << header;
    for (std::size_t node = 0; node < degrees.row_count(); ++node) {
      expand_row(values, degrees, node, row);
      stream << std::string_view(reinterpret_cast<const char*>(row.data()),
                                 row.size() * sizeof(double));
    }
  });
}

void write_hdf5_matrix(const OutputFile& output, const NamedMatrix& matrix,
                       const DegreeSequence& degrees, const std::vector<std::string>& labels) {
  output.require_space(binary_matrix_bytes(degrees) + hdf5_overhead_bytes(labels));
  output.write([&](const std::filesystem::path& temporary) {
    hdf5::Writer file(temporary);
    write_labels(file, degrees, labels);
    write_by_node(file, matrix.name, *matrix.values, degrees);
    file.close();
  });
}

}  // namespace

TableFormat table_format(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  if (extension == ".csv") return TableFormat::kCsv;
  if (extension == ".npy") return TableFormat::kNpy;
  if (extension == ".h5" || extension == ".hdf5") return TableFormat::kHdf5;
  throw InputError("{} must end in .csv, .npy or .h5, which sets its format", path.string());
}

void write_node_matrix(const OutputFile& output, const NamedMatrix& matrix,
                       const DegreeSequence& degrees, const std::vector<std::string>& labels) {
  switch (table_format(output.path())) {
    case TableFormat::kCsv:
      return write_csv_matrix(output, matrix, degrees, labels);
    case TableFormat::kNpy:
      return write_npy_matrix(output, *matrix.values, degrees);
    case TableFormat::kHdf5:
      return write_hdf5_matrix(output, matrix, degrees, labels);
  }
}

}  // namespace mgmoments::io
