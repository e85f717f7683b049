#include "mgmoments/bench/scoring/matrix_file.hpp"

#include <fstream>
#include <numeric>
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

/// The place among `own` of each label. Where they say nothing of the order, it is kept.
std::vector<std::size_t> labelled_order(const std::vector<std::string>& labels,
                                        std::span<const std::string> own, std::string_view axis,
                                        const MatrixFileOptions& options) {
  std::vector<std::size_t> kept(own.size());
  std::iota(kept.begin(), kept.end(), 0);
  if (labels.empty() || std::ranges::equal(labels, own)) return kept;
  const bool counting = labels_merely_count(labels);
  if (counting && !options.writer_knew_labels) return kept;
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t place = 0; place < own.size(); ++place) {
    places.emplace(io::spreadsheet_safe(own[place]), place);
  }
  std::vector<std::size_t> order(own.size());
  std::vector<bool> named(own.size());
  for (std::size_t index = 0; index < labels.size(); ++index) {
    const std::string& label = labels[index];
    auto found = places.find(label);  // as our own CSV files spell it
    if (found == places.end()) found = places.find(io::spreadsheet_safe(label));
    if (found == places.end() && counting) return kept;
    if (found == places.end()) throw BadMatrix("no {} of the truth is labelled '{}'", axis, label);
    if (named[found->second]) throw BadMatrix("two {}s are labelled '{}'", axis, label);
    named[found->second] = true;
    order[index] = found->second;
  }
  return order;
}

void order_by_labels(MatrixBuilder& builder, io::MatrixAxes& axes, const Network& network,
                     const MatrixFileOptions& options) {
  if (options.indexing == Indexing::kByClass) return;
  builder.require_size(axes.row_labels.empty() ? axes.rows : axes.row_labels.size(),
                       axes.column_labels.empty() ? axes.columns : axes.column_labels.size());
  const std::span<const std::string> own = network.labels;
  if (network.space.model().is_bipartite()) {
    builder.set_order(
        labelled_order(axes.row_labels, own.first(axes.rows), "row", options),
        labelled_order(axes.column_labels, own.subspan(axes.rows), "column", options));
    return;
  }
  std::vector<std::size_t> columns = io::match_axes(axes);
  if (columns.empty()) throw BadMatrix("the rows and columns have different labels");
  std::vector<std::size_t> rows = labelled_order(axes.row_labels, own, "node", options);
  for (std::size_t& column : columns) column = rows[column];
  builder.set_order(std::move(rows), std::move(columns));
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
  const io::MatrixSize size(builder.rows(), builder.columns());
  if (is_npy(path)) {
    io::read_npy_rows(path, size, add_row);
  } else if (!io::is_result_file(path)) {
    io::TextMatrix matrix = io::read_matrix(path);
    builder.require_size(matrix.rows, matrix.columns);
    order_by_labels(builder, matrix, network, options);
    builder.add_rows(matrix.cells);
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
    io::MatrixAxes axes{size.rows, size.columns, io::read_hdf5_labels(path, "rows"),
                        io::read_hdf5_labels(path, "columns")};
    order_by_labels(builder, axes, network, options);
    io::read_hdf5_rows(path, size, add_row);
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
