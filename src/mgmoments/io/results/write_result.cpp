#include <fmt/format.h>

#include <type_traits>

#include "mgmoments/io/hdf5/writer.hpp"
#include "mgmoments/io/results/layout.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/io/tables/node_tables.hpp"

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
  std::vector<std::int64_t> classes(degrees.node_count());
  for (std::size_t node = 0; node < classes.size(); ++node) {
    classes[node] = static_cast<std::int64_t>(degrees.class_of(node));
  }
  file.texts("/nodes/label", result.labels);
  file.array("/nodes/degree", degrees.degrees());
  file.array("/nodes/class", classes);
  file.array("/by_degree/degree", column_of(degrees.classes(), &DegreeClass::degree));
  file.array("/by_degree/count", column_of(degrees.classes(), [](const DegreeClass& nodes) {
               return static_cast<std::int64_t>(nodes.size);
             }));
}

void write_class_matrix(hdf5::Writer& file, std::string_view name, const ClassMatrix& matrix) {
  if (matrix.empty()) return;
  file.square_matrix(fmt::format("/by_degree/{}", name), matrix.side(),
                     [&](std::size_t a, std::span<double> row) {
                       for (std::size_t b = 0; b < row.size(); ++b) row[b] = matrix(a, b);
                     });
}

void write_moments(hdf5::Writer& file, const Moments& moments, std::string_view suffix,
                   const DegreeSequence& degrees, bool node_matrices) {
  for (const MomentField& field : kMomentFields) {
    const ClassMatrix& matrix = moments.*field.matrix;
    const std::string name = fmt::format("{}{}", field.name, suffix);
    write_class_matrix(file, name, matrix);
    if (matrix.empty() || !node_matrices) continue;
    file.square_matrix(name, degrees.node_count(), [&](std::size_t node, std::span<double> row) {
      expand_row(matrix, degrees, node, row);
    });
  }
  if (moments.beta.empty()) return;
  file.array(fmt::format("/by_degree/beta{}", suffix), moments.beta);
  file.array(fmt::format("/nodes/beta{}", suffix), expand_by_node(moments.beta, degrees));
}

void write_sampling(hdf5::Writer& file, const Sampling& sampling) {
  file.attribute("stream_version", sampling.stream_version);
  for (const auto& [name, member] : layout::kStreamCounts) {
    file.attribute(name, column_of(sampling.streams, member));
  }
  file.attribute("mean_se", sampling.accuracy.mean_error);
  file.attribute("max_se", sampling.accuracy.max_error);
  for (const auto& [name, member] : layout::kPhases) file.attribute(name, sampling.phases.*member);
  for (const auto& [name, member] : layout::kDiagnostics) {
    write_class_matrix(file, name, sampling.*member);
  }
  layout::for_each_history_column(
      [&](const char* path, auto field) { file.array(path, column_of(sampling.history, field)); });
  for (std::size_t index = 0; index < sampling.traces.size(); ++index) {
    const Trace& trace = sampling.traces[index];
    const std::string group = fmt::format("/traces/{}", index);
    file.array(group + "/classes", std::array{trace.class_a, trace.class_b});
    file.array(group + "/omega", trace.omega);
    file.array(group + "/omega_se", trace.omega_se);
  }
}

}  // namespace

void write_result(const OutputFile& output, const Result& result, const ResultExtras& extras) {
  const bool node_matrices =
      extras.node_matrices && result.space.node_count() <= kMaxNodesWithMatrices;
  output.write([&](const std::filesystem::path& temporary) {
    hdf5::Writer file(temporary);
    write_record(file, result);
    write_nodes(file, result);
    write_moments(file, result.moments, "", result.space, node_matrices);
    write_moments(file, result.bounds, "_bound", result.space, node_matrices);
    if (result.sampling) {
      write_moments(file, result.sampling->standard_errors, "_se", result.space, node_matrices);
      write_sampling(file, *result.sampling);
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
  if (result.space.node_count() <= kMaxNodesWithMatrices) return;
  monitor.note(fmt::format(
      "Past {} nodes the file holds its moments under /by_degree only; `mgmoments export` writes "
      "the n x n matrices.",
      kMaxNodesWithMatrices));
}

}  // namespace mgmoments::io
