#include <fmt/format.h>

#include <stdexcept>
#include <type_traits>

#include "mgmoments/io/hdf5/writer.hpp"
#include "mgmoments/io/results/layout.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/io/tables/table_parts.hpp"

namespace mgmoments::io {
namespace {

template <typename Item, typename Projection>
auto column_of(const std::vector<Item>& items, Projection field) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Projection, const Item&>>> column;
  column.reserve(items.size());
  for (const Item& item : items) column.push_back(std::invoke(field, item));
  return column;
}

void write_record(hdf5::Writer& file, const Result& result) {
  file.attribute<std::int64_t>("format_version", kFormatVersion);
  file.text_attribute("model", result.space.model().words());
  file.text_attribute("method", result.method);
  file.attribute<std::int64_t>("converged", result.converged ? 1 : 0);
  file.text_attribute("program_version", result.program_version);
  file.attribute("wall_seconds", result.wall_seconds);
  file.attribute("cpu_seconds", result.cpu_seconds);
  for (const auto& [name, member] : layout::kProvenanceTexts) {
    file.text_attribute(name, result.provenance.*member);
  }
  file.attribute("loops_dropped", result.provenance.loops_dropped);
  if (!result.notes.empty()) file.texts("/notes", result.notes);
  if (!result.indicators.empty()) {
    using Indicator = std::pair<std::string, double>;
    const std::vector<Indicator> indicators(result.indicators.begin(), result.indicators.end());
    file.texts("/indicators/name", column_of(indicators, &Indicator::first));
    file.array("/indicators/value", column_of(indicators, &Indicator::second));
  }
}

void write_nodes(hdf5::Writer& file, const Result& result) {
  const DegreeSequence& degrees = result.space;
  write_labels(file, degrees, result.labels);
  for (const Axis& axis : axes_of(degrees)) {
    const std::vector<Degree> sums = class_degrees(axis, degrees);
    file.array(layout::node_path(axis, "degree"), expand_by_node<Degree>(sums, axis, degrees));
    file.array(layout::node_path(axis, "class"), classes_along(axis, degrees));
    file.array(layout::class_path(axis, "degree"), sums);
    file.array(layout::class_path(axis, "count"), class_sizes(axis, degrees));
  }
}

void write_class_matrix(hdf5::Writer& file, std::string_view name, const ClassMatrix& matrix,
                        const DegreeSequence& degrees) {
  if (matrix.empty()) return;
  if (matrix.layout() != degrees.pairs().layout()) {
    throw std::invalid_argument(fmt::format("{} is not a table of its model's pairs", name));
  }
  const Axis rows = row_axis(degrees);
  const std::size_t columns = column_axis(degrees).class_count;
  file.matrix(layout::class_matrix_path(name), rows.class_count, columns,
              [&](std::size_t index, std::span<double> row) {
                copy_class_row(matrix, rows.first_class + index, row);
              });
  if (has_loop_row(degrees.model())) {
    file.array(layout::loops_path(name),
               std::span(&matrix(degrees.pairs().loop_row(), 0), columns));
  }
}

void write_moments(hdf5::Writer& file, const Moments& moments, std::string_view suffix,
                   const DegreeSequence& degrees, bool node_matrices) {
  for (const MomentField& field : kMomentFields) {
    const ClassMatrix& matrix = moments.*field.matrix;
    const std::string name = fmt::format("{}{}", field.name, suffix);
    write_class_matrix(file, name, matrix, degrees);
    if (!matrix.empty() && node_matrices) write_by_node(file, name, matrix, degrees);
  }
  if (moments.beta.empty()) return;
  const std::string name = fmt::format("beta{}", suffix);
  for (const Axis& axis : axes_of(degrees)) {
    const auto beta = margins_along(axis, moments.beta);
    file.array(layout::class_path(axis, name), beta);
    file.array(layout::node_path(axis, name), expand_by_node(beta, axis, degrees));
  }
}

void write_sampling(hdf5::Writer& file, const Sampling& sampling, const DegreeSequence& degrees) {
  file.attribute("stream_version", sampling.stream_version);
  for (const auto& [name, member] : layout::kStreamCounts) {
    file.attribute(name, column_of(sampling.streams, member));
  }
  file.attribute("mean_se", sampling.accuracy.mean_error);
  file.attribute("max_se", sampling.accuracy.max_error);
  for (const auto& [name, member] : layout::kPhases) file.attribute(name, sampling.phases.*member);
  for (const auto& [name, member] : layout::kDiagnostics) {
    write_class_matrix(file, name, sampling.*member, degrees);
  }
  layout::for_each_history_column(
      [&](const char* path, auto field) { file.array(path, column_of(sampling.history, field)); });
  for (std::size_t index = 0; index < sampling.traces.size(); ++index) {
    const Trace& trace = sampling.traces[index];
    const std::string group = fmt::format("/traces/{}", index);
    file.array(
        group + "/classes",
        std::array<std::uint64_t, 2>{trace.class_a - row_axis(degrees).first_class, trace.class_b});
    file.array(group + "/omega", trace.omega);
    file.array(group + "/omega_se", trace.omega_se);
  }
}

}  // namespace

void write_result(const OutputFile& output, const Result& result, const ResultExtras& extras) {
  const bool node_matrices = extras.node_matrices && has_node_matrices(result.space);
  output.write([&](const std::filesystem::path& temporary) {
    hdf5::Writer file(temporary);
    write_record(file, result);
    write_nodes(file, result);
    write_moments(file, result.moments, "", result.space, node_matrices);
    write_moments(file, result.bounds, "_bound", result.space, node_matrices);
    if (result.sampling) {
      write_moments(file, result.sampling->standard_errors, "_se", result.space, node_matrices);
      write_sampling(file, *result.sampling, result.space);
    }
    if (extras.state) {
      extras.state([&](std::string_view name, std::span<const std::byte> bytes) {
        file.array(layout::state_path(name), bytes);
      });
    }
    file.close();
  });
}

void note_missing_matrices(const Result& result, const Monitor& monitor) {
  if (has_node_matrices(result.space)) return;
  monitor.note(
      fmt::format("Past {} rows x columns the file holds its moments under /by_degree only; "
                  "`mgmoments export` writes the matrices by node.",
                  kMaxNodeMatrixCells));
}

}  // namespace mgmoments::io
