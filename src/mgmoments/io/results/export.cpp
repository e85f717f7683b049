#include "mgmoments/io/results/export.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/results/layout.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/io/tables/csv_writer.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

void check_export_options(const ExportOptions& options, TableFormat format) {
  if (options.shape == ExportShape::kPublication && format != TableFormat::kHdf5) {
    throw InputError("a copy for publication is a result file, so its name must end in .h5");
  }
  if (options.moments.empty()) throw InputError("no moment was named");
  if (options.shape == ExportShape::kMatrix && options.moments.size() > 1) {
    throw InputError("a matrix holds one moment; give --pairs to list several");
  }
  if (options.at_least && options.shape != ExportShape::kPairs) {
    throw InputError("--at-least chooses among pairs, so it needs --pairs");
  }
  if (options.at_least && std::isnan(*options.at_least)) {
    throw InputError("--at-least must be a number");
  }
}

std::vector<NamedMatrix> choose_matrices(const Result& result,
                                         const std::vector<std::string>& names,
                                         const std::filesystem::path& input) {
  const auto available = matrices_of(result);
  std::vector<NamedMatrix> chosen;
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) > 1) throw InputError("'{}' is named twice", name);
    const auto found = std::ranges::find(available, name, &NamedMatrix::name);
    if (found == available.end()) {
      std::vector<std::string_view> choices(available.size());
      std::ranges::transform(available, choices.begin(), &NamedMatrix::name);
      throw InputError("{} has no '{}': choose from {}",
                       input.empty() ? "this result" : input.string(), name,
                       fmt::join(choices, ", "));
    }
    chosen.push_back(*found);
  }
  return chosen;
}

void write_label_list(std::ostream& stream, const Result& result) {
  const std::size_t first_column = result.space.first_column();
  const bool has_sides = result.space.model().is_bipartite();
  CsvWriter csv(stream);
  if (has_sides) csv.text("side");
  csv.header({"index", "label"});
  for (std::size_t node = 0; node < result.labels.size(); ++node) {
    const bool is_row = node < first_column;
    if (has_sides) csv.text(is_row ? "row" : "column");
    csv.integer(is_row ? node : node - first_column).text(result.labels[node]).end_row();
  }
}

/// The account of how the input was read may quote some of the names too.
Result with_numbered_nodes(Result result) {
  std::vector<std::string> numbers = index_labels(result.space);
  std::string& reading = result.provenance.reading;
  for (std::size_t node = 0; node < numbers.size(); ++node) {
    boost::replace_all(reading, shown(result.labels[node]), "node " + numbers[node]);
  }
  result.labels = std::move(numbers);
  return result;
}

void write_publication(const OutputFile& output, const Result& result) {
  const DegreeSequence& degrees = result.space;
  const std::size_t cells =
      row_axis(degrees).class_count * column_axis(degrees).class_count +
      (has_node_matrices(degrees) ? degrees.row_count() * degrees.column_count() : 0);
  output.require_space(
      8 * static_cast<double>(matrices_of(result).size() * cells + 2 * degrees.node_count()));
  write_result(output, result);
}

}  // namespace

std::vector<NamedMatrix> matrices_of(const Result& result) {
  std::vector<NamedMatrix> matrices;
  matrices.reserve(3 * kMomentFields.size() + layout::kDiagnostics.size());
  for (const auto& [name, member] : kMomentFields) {
    matrices.push_back({std::string(name), &(result.moments.*member)});
  }
  for (const auto& [name, member] : kMomentFields) {
    matrices.push_back({fmt::format("{}_bound", name), &(result.bounds.*member)});
  }
  if (result.sampling) {
    for (const auto& [name, member] : kMomentFields) {
      matrices.push_back({fmt::format("{}_se", name), &(result.sampling->standard_errors.*member)});
    }
    for (const auto& [name, member] : layout::kDiagnostics) {
      matrices.push_back({name, &(*result.sampling.*member)});
    }
  }
  std::erase_if(matrices, [](const NamedMatrix& matrix) { return matrix.values->empty(); });
  return matrices;
}

void write_export(const OutputFile& file, const Result& result, const std::filesystem::path& input,
                  const ExportOptions& options, const Monitor& monitor) {
  check_export_options(options, table_format(file.path()));
  if (!options.labels && result.labels != index_labels(result.space)) {
    return write_export(file, with_numbered_nodes(result), input, options, monitor);
  }
  const auto columns = choose_matrices(result, options.moments, input);
  std::optional<OutputFile> label_file;
  if (table_format(file.path()) == TableFormat::kNpy &&
      result.labels != index_labels(result.space)) {
    label_file.emplace(std::filesystem::path(file.path()).replace_extension("labels.csv"),
                       options.force);
    label_file->require_distinct_from(input);
  }

  const auto write_table = [&] {
    if (options.shape == ExportShape::kPublication) {
      write_publication(file, result);
    } else if (options.shape == ExportShape::kPairs) {
      write_pair_list(file, columns, result.space, result.labels, options.at_least);
    } else {
      write_node_matrix(file, columns.front(), result.space, result.labels);
    }
  };
  if (!label_file) return write_table();
  // One within the other, so that a full disk leaves neither, and never a table with old labels.
  label_file->write_stream([&](std::ostream& stream) {
    write_label_list(stream, result);
    stream.flush();
    write_table();
  });
  monitor.note(fmt::format("The nodes' labels are in {}.", label_file->path().string()));
}

void export_result(const std::filesystem::path& input, const std::filesystem::path& output,
                   const ExportOptions& options, const Monitor& monitor) {
  check_export_options(options, table_format(output));
  const OutputFile file(output, options.force);
  file.require_distinct_from(input);
  Result result = read_result(input);
  if (!options.labels) result = with_numbered_nodes(std::move(result));
  write_export(file, result, input, options, monitor);
  if (!result.converged) monitor.note(input.string() + " is marked as not converged.");
}

}  // namespace mgmoments::io
