#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/runs/sample.hpp"

namespace mgmoments::python {

namespace py = pybind11;

/// An estimator's name or a file's path, or else a result.
using NullChoice = std::variant<std::string, const Result*>;

template <typename T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <typename T>
std::span<const T> span_of(const Array<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

template <typename T>
Array<T> to_array(const std::vector<T>& values) {
  return Array<T>(std::ssize(values), values.data());
}

/// Three rows: the sources, the targets and the weights.
Array<std::int64_t> to_array(const Multigraph& graph);

/// Messages quote file names and bad input, which need not be UTF-8.
py::str to_str(std::string_view text);

/// Unlike JSON text, it keeps NaN and infinity.
py::object to_python(const nlohmann::ordered_json& json);

/// Sets `field` from the option of that name, if the dictionary has it.
template <typename T>
void take(const py::dict& options, const char* name, T& field) {
  if (options.contains(name)) field = options[name].cast<T>();
}

runs::SampleOptions sample_options(const py::dict& given);

}  // namespace mgmoments::python
