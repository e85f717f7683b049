#pragma once

#include <nlohmann/json.hpp>

#include "conversions.hpp"
#include "mgmoments/io/summary.hpp"

namespace mgmoments::python {

/// The class of a Network or a Result, with what the two have in common.
template <typename Holder>
py::class_<Holder> bind_nodes(py::module_& module, const char* name) {
  const auto distinct_degrees = [](const Holder& holder) {
    std::vector<Degree> degrees;
    for (const DegreeClass& nodes : holder.space.classes()) degrees.push_back(nodes.degree);
    return to_array(degrees);
  };
  const auto class_of = [](const Holder& holder) {
    std::vector<std::size_t> classes(holder.space.node_count());
    for (std::size_t node = 0; node < classes.size(); ++node) {
      classes[node] = holder.space.class_of(node);
    }
    return to_array(classes);
  };
  return py::class_<Holder>(module, name)
      .def("labels", [](const Holder& holder) { return holder.labels; })
      .def("degrees", [](const Holder& holder) { return to_array(holder.space.degrees()); })
      .def("distinct_degrees", distinct_degrees)
      .def("class_of", class_of)
      .def("law", [](const Holder& holder) { return holder.space.model().law_name(); })
      .def("model_words", [](const Holder& holder) { return holder.space.model().words(); })
      .def("summary", [](const Holder& holder) { return to_python(io::summarize(holder)); });
}

}  // namespace mgmoments::python
