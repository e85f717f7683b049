#include <algorithm>
#include <cstring>
#include <iterator>
#include <type_traits>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/hdf5/reader.hpp"
#include "mgmoments/io/results/export.hpp"
#include "mgmoments/io/results/layout.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/io/tables/table_parts.hpp"

namespace mgmoments::io {
namespace {

Model stored_model(const hdf5::Reader& file) {
  const std::string words = file.text_attribute("model");
  for (const Model& model : kModels) {
    if (model.words() == words) return model;
  }
  throw InputError("{} is a result for another model, '{}'", file.path().string(), words);
}

void require_known_format(const hdf5::Reader& file) {
  const std::string name = file.path().string();
  if (!file.has_attribute("format_version") || !file.has_attribute("model")) {
    throw InputError("{} is an HDF5 file, but not a result of mgmoments", name);
  }
  if (const auto version = file.attribute<std::int64_t>("format_version");
      version > kFormatVersion) {
    throw InputError("{} has format version {}, and this mgmoments reads up to {}: get a newer one",
                     name, version, kFormatVersion);
  }
  stored_model(file);
}

GraphSpace read_stored_degrees(const hdf5::Reader& file) {
  const Model model = stored_model(file);
  auto rows = file.array<Degree>(model.is_undirected() ? "/nodes/degree" : "/rows/degree");
  const auto columns = model.is_undirected() ? rows : file.array<Degree>("/columns/degree");
  try {
    return {std::move(rows), columns, model};
  } catch (const InputError& error) {
    file.damaged(error.what());
  }
}

std::vector<std::string> read_stored_labels(const hdf5::Reader& file,
                                            const DegreeSequence& degrees) {
  std::vector<std::string> all;
  for (const Axis& axis : axes_of(degrees)) {
    auto labels = file.texts(label_path(axis.name));
    if (labels.size() != axis.node_count) {
      file.damaged(fmt::format("/{0}/label and /{0}/degree differ in length", axis.name));
    }
    if (axis.first_node == all.size()) {
      std::ranges::move(labels, std::back_inserter(all));
    } else if (labels != all) {
      file.damaged("its rows and columns name other nodes");
    }
  }
  return all;
}

void require_stored_classes(const hdf5::Reader& file, const DegreeSequence& degrees) {
  for (const Axis& axis : axes_of(degrees)) {
    if (file.array<std::int64_t>(layout::node_path(axis, "class")) !=
            classes_along(axis, degrees) ||
        file.array<Degree>(layout::class_path(axis, "degree")) != class_degrees(axis, degrees) ||
        file.array<std::int64_t>(layout::class_path(axis, "count")) != class_sizes(axis, degrees)) {
      file.damaged("its classes are not those of " + layout::node_path(axis, "degree"));
    }
  }
}

ClassMatrix read_class_matrix(const hdf5::Reader& file, std::string_view name,
                              const DegreeSequence& degrees) {
  const std::string path = layout::class_matrix_path(name);
  if (!file.has(path)) return {};
  ClassMatrix matrix = degrees.pairs().table(kNoPair);
  const Axis rows = row_axis(degrees);
  const std::size_t columns = column_axis(degrees).class_count;
  file.matrix(path, rows.class_count, columns, [&](std::size_t index, std::span<const double> row) {
    std::ranges::copy(matrix.layout().is_triangle() ? row.first(index + 1) : row,
                      &matrix(rows.first_class + index, 0));
  });
  if (has_loop_row(degrees.model())) {
    std::ranges::copy(file.array<double>(layout::loops_path(name), columns),
                      &matrix(degrees.pairs().loop_row(), 0));
  }
  return matrix;
}

Moments read_moments(const hdf5::Reader& file, std::string_view suffix,
                     const DegreeSequence& degrees) {
  Moments moments;
  for (const auto& [name, matrix] : kMomentFields) {
    moments.*matrix = read_class_matrix(file, fmt::format("{}{}", name, suffix), degrees);
  }
  const std::string beta = fmt::format("beta{}", suffix);
  if (!file.has(layout::class_path(row_axis(degrees), beta))) return moments;
  moments.beta.resize(degrees.pairs().margin_count());
  for (const Axis& axis : axes_of(degrees)) {
    std::ranges::copy(file.array<double>(layout::class_path(axis, beta), axis.class_count),
                      &moments.beta[axis.first_margin]);
  }
  return moments;
}

std::vector<Trace> read_traces(const hdf5::Reader& file, const DegreeSequence& degrees) {
  const PairLayout cells = degrees.pairs().layout();
  std::vector<Trace> traces;
  while (true) {
    const std::string group = fmt::format("/traces/{}", traces.size());
    if (!file.has(group)) return traces;
    const auto classes = file.array<std::uint64_t>(group + "/classes", 2);
    if (classes[0] >= cells.side - cells.first_row ||
        classes[1] >= column_axis(degrees).class_count) {
      file.damaged(group + " names no pair of classes");
    }
    const std::size_t length = file.length(group + "/omega");
    traces.push_back({cells.first_row + classes[0], classes[1],
                      file.array<double>(group + "/omega", length),
                      file.array<double>(group + "/omega_se", length)});
  }
}

Sampling read_sampling(const hdf5::Reader& file, const DegreeSequence& degrees) {
  Sampling sampling;
  sampling.accuracy = {file.attribute<double>("mean_se"), file.attribute<double>("max_se")};
  sampling.stream_version = file.attribute<std::uint64_t>("stream_version");
  sampling.streams.resize(file.attribute_size("seed"));
  if (sampling.streams.empty()) file.damaged("it names no seed");
  for (const auto& [name, member] : layout::kStreamCounts) {
    const auto counts = file.attribute<std::uint64_t>(name, sampling.streams.size());
    for (std::size_t run = 0; run < counts.size(); ++run) {
      sampling.streams[run].*member = counts[run];
    }
  }
  for (const auto& [name, member] : layout::kPhases) {
    sampling.phases.*member = file.attribute<double>(name);
  }
  auto& history = sampling.history;
  history.resize(file.length("/history/draws"));
  layout::for_each_history_column([&](const char* path, auto field) {
    using Value = std::remove_reference_t<decltype(field(history[0]))>;
    const auto values = file.array<Value>(path, history.size());
    for (std::size_t round = 0; round < values.size(); ++round)
      field(history[round]) = values[round];
  });
  sampling.traces = read_traces(file, degrees);
  return sampling;
}

void read_description(const hdf5::Reader& file, Result& result) {
  result.method = file.text_attribute("method");
  result.converged = file.attribute<std::int64_t>("converged") != 0;
  result.program_version = file.text_attribute("program_version");
  result.wall_seconds = file.attribute<double>("wall_seconds");
  result.cpu_seconds = file.attribute<double>("cpu_seconds");
  for (const auto& [name, member] : layout::kProvenanceTexts) {
    result.provenance.*member = file.text_attribute(name);
  }
  result.provenance.loops_dropped = file.attribute<std::uint64_t>("loops_dropped");
  if (file.has("/notes")) result.notes = file.texts("/notes");
  if (file.has("/indicators")) {
    const auto names = file.texts("/indicators/name");
    const auto values = file.array<double>("/indicators/value", names.size());
    for (std::size_t index = 0; index < names.size(); ++index) {
      result.indicators[names[index]] = values[index];
    }
  }
}

void require_same_copy(const hdf5::Reader& file, const std::string& path,
                       std::span<const double> stored, std::span<const double> expected) {
  if (std::memcmp(stored.data(), expected.data(), stored.size_bytes()) != 0) {
    file.damaged(path + " disagrees with the values under /by_degree");
  }
}

void require_symmetry(const hdf5::Reader& file, std::string_view name, const ClassMatrix& matrix,
                      std::size_t side) {
  const std::string path = layout::class_matrix_path(name);
  std::vector<double> expected(side);
  file.matrix(path, side, side, [&](std::size_t a, std::span<const double> row) {
    copy_class_row(matrix, a, expected);
    if (std::memcmp(row.data(), expected.data(), row.size_bytes()) != 0) {
      file.damaged(path + " is not symmetric");
    }
  });
}

/// Users read the upper triangles and the copies by node, which read() passes over.
void require_true_copies(const hdf5::Reader& file, const Moments& moments, std::string_view suffix,
                         const DegreeSequence& degrees) {
  std::vector<double> expected(degrees.column_count());
  for (const MomentField& field : kMomentFields) {
    const ClassMatrix& matrix = moments.*field.matrix;
    if (matrix.empty()) continue;
    const std::string name = fmt::format("{}{}", field.name, suffix);
    if (matrix.layout().is_triangle()) require_symmetry(file, name, matrix, degrees.class_count());
    const std::string by_node = "/" + name;
    if (!file.has(by_node)) continue;
    file.matrix(by_node, degrees.row_count(), expected.size(),
                [&](std::size_t node, std::span<const double> row) {
                  expand_row(matrix, degrees, node, expected);
                  require_same_copy(file, by_node, row, expected);
                });
  }
  if (moments.beta.empty()) return;
  for (const Axis& axis : axes_of(degrees)) {
    const std::string beta = layout::node_path(axis, fmt::format("beta{}", suffix));
    require_same_copy(file, beta, file.array<double>(beta, axis.node_count),
                      expand_by_node(margins_along(axis, moments.beta), axis, degrees));
  }
}

}  // namespace

struct ResultFile::Content : hdf5::Reader {
  using Reader::Reader;
};

ResultFile::ResultFile(const std::filesystem::path& path)
    : content_(std::make_unique<Content>(path)) {
  require_known_format(*content_);
}

ResultFile::~ResultFile() = default;

std::int64_t ResultFile::format_version() const {
  return content_->attribute<std::int64_t>("format_version");
}

Result ResultFile::read_record() const {
  const hdf5::Reader& file = *content_;
  Result result{{}, read_stored_degrees(file), {}, {}, {}, true, 0, 0, {}, {}, {}, {}};
  result.labels = read_stored_labels(file, result.space);
  require_stored_classes(file, result.space);
  read_description(file, result);
  if (file.has_attribute("stream_version")) {
    result.sampling = read_sampling(file, result.space);
  }
  return result;
}

Result ResultFile::read() const {
  const hdf5::Reader& file = *content_;
  Result result = read_record();
  result.moments = read_moments(file, "", result.space);
  if (result.moments.omega.empty()) file.damaged("/by_degree/omega is missing");
  result.bounds = read_moments(file, "_bound", result.space);
  if (auto& sampling = result.sampling) {
    sampling->standard_errors = read_moments(file, "_se", result.space);
    for (const auto& [name, member] : layout::kDiagnostics) {
      *sampling.*member = read_class_matrix(file, name, result.space);
    }
    if (matrices_of(result).size() != 2 * kMomentFields.size() + layout::kDiagnostics.size()) {
      file.damaged("a matrix of /by_degree is missing");
    }
  }
  return result;
}

void ResultFile::check_copies(const Result& result) const {
  require_true_copies(*content_, result.moments, "", result.space);
  require_true_copies(*content_, result.bounds, "_bound", result.space);
  if (result.sampling) {
    require_true_copies(*content_, result.sampling->standard_errors, "_se", result.space);
  }
}

Result ResultFile::read_and_check() const {
  Result result = read();
  check_copies(result);
  if (has_state()) {
    for (const std::string& path : content_->datasets("/state")) content_->check_bytes(path);
  }
  return result;
}

bool ResultFile::has_state() const {
  return content_->has("/state");
}

void ResultFile::copy_state(const StateSink& sink) const {
  const std::size_t prefix = layout::state_path("").size();
  for (const std::string& path : content_->datasets("/state")) {
    sink(std::string_view(path).substr(prefix), content_->array<std::byte>(path));
  }
}

std::size_t ResultFile::state_size(std::string_view name) const {
  return content_->length(layout::state_path(name));
}

void ResultFile::read_state(std::string_view name, std::span<std::byte> bytes) const {
  // A state may hold long runs of zeros, so they do not condemn a file. But no run rests on them.
  content_->read_array(layout::state_path(name), hdf5::Element::kByte, bytes.data(), bytes.size(),
                       hdf5::UnprovenZeros::kRefuse);
}

bool is_result_file(const std::filesystem::path& path) {
  return hdf5::has_signature(path);
}

Result read_result(const std::filesystem::path& path) {
  return ResultFile(path).read();
}

}  // namespace mgmoments::io
