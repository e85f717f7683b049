#pragma once

#include <nlohmann/json.hpp>

#include "conversions.hpp"
#include "mgmoments/io/summary.hpp"
#include "mgmoments/io/tables/axes.hpp"

namespace mgmoments::python {

/// A list with an item for the rows and one for the columns, or just one if they are the same.
py::list for_each_axis(const DegreeSequence& degrees, const auto& item) {
  py::list items;
  for (const io::Axis& axis : io::axes_of(degrees)) items.append(item(axis));
  return items;
}

/// The class of a Network or a Result, with what the two have in common.
template <typename Holder>
py::class_<Holder> bind_nodes(py::module_& module, const char* name) {
  const auto margins = [](const Holder& holder) {
    return for_each_axis(holder.space, [&](const io::Axis& axis) {
      return to_array(
          io::expand_by_node<Degree>(io::class_degrees(axis, holder.space), axis, holder.space));
    });
  };
  const auto classes = [](const Holder& holder) {
    return for_each_axis(holder.space, [&](const io::Axis& axis) {
      return py::make_tuple(to_array(io::class_degrees(axis, holder.space)),
                            to_array(io::class_sizes(axis, holder.space)));
    });
  };
  const auto model = [](const Holder& holder) {
    const Model& held = holder.space.model();
    return py::make_tuple(held.law_name(), held.shape_name(), held.loops_name(),
                          holder.space.first_column());
  };
  return py::class_<Holder>(module, name)
      .def("labels", [](const Holder& holder) { return holder.labels; })
      .def("degrees", [](const Holder& holder) { return to_array(holder.space.degrees()); })
      .def("margins", margins)
      .def("classes", classes)
      .def("model", model)
      .def("summary", [](const Holder& holder) { return to_python(io::summarize(holder)); });
}

}  // namespace mgmoments::python
