#include "conversions.hpp"

#include <nlohmann/json.hpp>

namespace mgmoments::python {

Array<std::int64_t> to_array(const Multigraph& graph) {
  const py::ssize_t count = std::ssize(graph.edges());
  Array<std::int64_t> rows({py::ssize_t{3}, count});
  std::int64_t* cell = rows.mutable_data();
  for (const Edge& edge : graph.edges()) {
    cell[0] = edge.source;
    cell[count] = edge.target;
    cell[2 * count] = edge.weight;
    ++cell;
  }
  return rows;
}

py::str to_str(std::string_view text) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<py::ssize_t>(text.size()), "backslashreplace"));
}

py::object to_python(const nlohmann::ordered_json& json) {
  if (json.is_object()) {
    py::dict members;
    for (const auto& member : json.items())
      members[to_str(member.key())] = to_python(member.value());
    return members;
  }
  if (json.is_array()) {
    py::list elements;
    for (const auto& element : json) elements.append(to_python(element));
    return elements;
  }
  if (json.is_string()) return to_str(json.get_ref<const std::string&>());
  if (json.is_boolean()) return py::bool_(json.get<bool>());
  if (json.is_number_unsigned()) return py::int_(json.get<std::uint64_t>());
  if (json.is_number_integer()) return py::int_(json.get<std::int64_t>());
  if (json.is_number()) return py::float_(json.get<double>());
  return py::none();
}

runs::SampleOptions sample_options(const py::dict& given) {
  runs::SampleOptions options;
  take(given, "sampler", options.sampler);
  take(given, "seed", options.seed);
  take(given, "chains", options.chains);
  take(given, "threads", options.threads);
  take(given, "mean_error", options.accuracy.mean_error);
  take(given, "max_error", options.accuracy.max_error);
  take(given, "draws", options.draws);
  take(given, "time_limit", options.time_limit);
  return options;
}

}  // namespace mgmoments::python
