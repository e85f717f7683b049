#include "mgmoments/bench/scoring/matrix_file.hpp"

#include <fstream>
#include <optional>
#include <unordered_map>
#include <utility>

#include "mgmoments/bench/scoring/matrix_builder.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/io/tables/csv_writer.hpp"
#include "mgmoments/io/tables/matrix_rows.hpp"
#include "mgmoments/io/text/matrix.hpp"

namespace mgmoments::bench {
namespace {

bool is_npy(const std::filesystem::path& path) {
  constexpr std::string_view kMagic = "\x93NUMPY";
  std::string start(kMagic.size(), '\0');
  if (!std::filesystem::is_regular_file(path)) return false;  // a pipe can be read only once
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kMagic;
}

/// 0, 1, ... or 1, 2, ... after some prefix, as pandas, R and Julia name rows by default.
bool labels_merely_count(const std::vector<std::string>& labels) {
  const std::string& first = labels.front();
  if (!first.ends_with('0') && !first.ends_with('1')) return false;
  const std::string prefix = first.substr(0, first.size() - 1);
  std::size_t number = first.ends_with('0') ? 0 : 1;
  for (const std::string& label : labels) {
    if (label != prefix + std::to_string(number++)) return false;
  }
  return true;
}

/// The node that each label names, or nothing where the rows keep the nodes' order.
std::optional<std::vector<std::size_t>> labelled_order(const std::vector<std::string>& labels,
                                                       const Network& network,
                                                       const MatrixFileOptions& options) {
  if (labels.empty() || options.indexing == Indexing::kByClass) return std::nullopt;
  const bool counting = labels_merely_count(labels);
  if (labels == network.labels || (counting && !options.writer_knew_labels)) return std::nullopt;
  std::unordered_map<std::string, std::size_t> nodes;
  for (std::size_t node = 0; node < network.labels.size(); ++node) {
    nodes.emplace(io::spreadsheet_safe(network.labels[node]), node);
  }
  std::vector<std::size_t> order;
  std::vector<bool> named(network.labels.size());
  for (const std::string& label : labels) {
    auto found = nodes.find(label);  // as our own CSV files spell it
    if (found == nodes.end()) found = nodes.find(io::spreadsheet_safe(label));
    if (found == nodes.end() && counting) return std::nullopt;
    if (found == nodes.end()) throw BadMatrix("no node of the truth is labelled '{}'", label);
    if (named[found->second]) throw BadMatrix("two rows are labelled '{}'", label);
    named[found->second] = true;
    order.push_back(found->second);
  }
  return order;
}

/// Nothing for an HDF5 file that is not ours, or whose /omega was changed since.
std::optional<Result> own_result(const std::filesystem::path& path) {
  try {
    return io::ResultFile(path).read_and_check();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Submission read_submission(const std::filesystem::path& path, const Network& network,
                           const MatrixFileOptions& options) {
  MatrixBuilder builder(network, options.indexing);
  const auto add_row = [&](std::size_t, std::span<const double> row) { builder.add_row(row); };
  const auto order_by = [&](const std::vector<std::string>& labels) {
    if (!labels.empty()) builder.require_side(labels.size());
    if (auto order = labelled_order(labels, network, options)) builder.set_order(std::move(*order));
  };
  if (is_npy(path)) {
    io::read_npy_rows(path, builder.side(), add_row);
  } else if (!io::is_result_file(path)) {
    io::TextMatrix matrix = io::read_matrix(path);
    builder.require_side(matrix.rows);
    const std::vector<std::size_t> row_of_column = io::match_axes(matrix);
    if (row_of_column.empty()) throw BadMatrix("its rows and columns are not the same nodes");
    order_by(matrix.row_labels);
    std::vector<double> cells(matrix.cells.size());
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const std::size_t column = cell % matrix.columns;
      cells[cell - column + row_of_column[column]] = matrix.cells[cell];
    }
    builder.add_rows(cells);
  } else if (std::optional<Result> result = own_result(path)) {
    if (result->space.classes() != network.space.classes()) {
      throw BadMatrix("it was made for other degrees than the truth's");
    }
    if (result->space.model() != network.space.model()) {
      throw BadMatrix("it is for the {}, and the truth for the {}", result->space.model().words(),
                      network.space.model().words());
    }
    result->labels = network.labels;
    result->space = network.space;
    return {std::move(*result)};
  } else {
    order_by(io::read_hdf5_labels(path));
    io::read_hdf5_rows(path, builder.side(), add_row);
  }
  Moments moments;
  moments.omega = builder.take();
  return options.indexing == Indexing::kByNode ? submission_by_node(network, std::move(moments))
                                               : submission_by_class(network, std::move(moments));
}

}  // namespace

Submission read_matrix_file(const std::filesystem::path& path, const Network& network,
                            const MatrixFileOptions& options) {
  try {
    return read_submission(path, network, options);
  } catch (const BadMatrix& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

}  // namespace mgmoments::bench
