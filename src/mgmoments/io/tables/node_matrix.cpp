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
  const auto side = static_cast<double>(degrees.node_count());
  return side * side * sizeof(double);
}

void write_csv_matrix(const OutputFile& output, const NamedMatrix& matrix,
                      const DegreeSequence& degrees, const std::vector<std::string>& labels) {
  const CellTexts cells({matrix});
  const auto names = label_fields(labels);
  double bytes = 1;
  for (const std::string& name : names) bytes += 2 * static_cast<double>(name.size() + 2);
  degrees.pairs().for_each([&](std::size_t a, std::size_t b) {
    bytes += 2 * static_cast<double>(degrees.pairs().count(a, b) * (cells(a, b).size() + 1));
  });
  output.require_space(bytes);
  output.write_stream([&](std::ostream& stream) {
    CsvWriter csv(stream);
    csv.text("");
    for (const std::string& name : names) csv.verbatim(name);
    csv.end_row();
    for (std::size_t row = 0; row < names.size(); ++row) {
      csv.verbatim(names[row]);
      for (std::size_t column = 0; column < names.size(); ++column) {
        csv.verbatim(row == column ? "0" : cells(degrees.class_of(row), degrees.class_of(column)));
      }
      csv.end_row();
    }
  });
}

void write_npy_matrix(const OutputFile& output, const ClassMatrix& values,
                      const DegreeSequence& degrees) {
  std::vector<double> row(degrees.node_count());
  const std::string header = npy_header(npy_native_type("f8"), {row.size(), row.size()});
  output.require_space(static_cast<double>(header.size()) + binary_matrix_bytes(degrees));
  output.write_stream([&](std::ostream& stream) {
    stream << header;
    for (std::size_t node = 0; node < row.size(); ++node) {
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
    file.texts("/nodes/label", labels);
    file.square_matrix(matrix.name, labels.size(), [&](std::size_t node, std::span<double> row) {
      expand_row(*matrix.values, degrees, node, row);
    });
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

void expand_row(const ClassMatrix& values, const DegreeSequence& degrees, std::size_t node,
                std::span<double> row) {
  // Gathering the class's row first spares the long loop the scattered half of the triangle.
  std::vector<double> by_class(values.side());
  for (std::size_t b = 0; b < by_class.size(); ++b) by_class[b] = values(degrees.class_of(node), b);
  for (std::size_t other = 0; other < row.size(); ++other) {
    row[other] = by_class[degrees.class_of(other)];
  }
  row[node] = 0;
}

std::vector<double> expand_by_node(const std::vector<double>& by_class,
                                   const DegreeSequence& degrees) {
  std::vector<double> by_node(degrees.node_count());
  for (std::size_t node = 0; node < by_node.size(); ++node) {
    by_node[node] = by_class[degrees.class_of(node)];
  }
  return by_node;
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
