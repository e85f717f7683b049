#include <vector>

#include "bindings.hpp"
#include "conversions.hpp"

// networkx holds a graph as dictionaries of dictionaries, which a loop in Python is slow to walk.
namespace mgmoments::python {
namespace {

/// A view of a graph has other mappings, which this copies into a dictionary.
py::dict as_dict(py::handle mapping) {
  return py::reinterpret_borrow<py::object>(mapping);
}

class EdgeGatherer {
 public:
  void add(std::int64_t source, std::int64_t target, py::handle attributes) {
    const std::size_t edge = ends_.size() / 2;
    ends_.push_back(source);
    ends_.push_back(target);
    for (const auto& [name, value] : as_dict(attributes)) {
      py::list& column = column_named(name);
      pad(column, edge);
      column.append(value);
    }
  }

  py::tuple finish() {
    const std::size_t count = ends_.size() / 2;
    for (const auto& entry : columns_) pad(column_named(entry.first), count);
    return py::make_tuple(Array<std::int64_t>({count, std::size_t{2}}, ends_.data()), columns_);
  }

 private:
  static void pad(py::list& column, std::size_t size) {
    while (column.size() < size) column.append(py::none());
  }

  py::list& column_named(py::handle name) {
    if (!name.is(last_name_)) {
      if (!columns_.contains(name)) columns_[name] = py::list();
      last_name_ = py::reinterpret_borrow<py::object>(name);
      last_column_ = columns_[name];
    }
    return last_column_;
  }

  std::vector<std::int64_t> ends_;
  py::dict columns_;
  py::object last_name_;
  py::list last_column_;
};

py::tuple walk_adjacency(const py::list& nodes, const py::dict& adjacency, bool directed,
                         bool is_multigraph) {
  py::dict positions;
  for (std::size_t index = 0; index < nodes.size(); ++index) positions[nodes[index]] = index;
  EdgeGatherer edges;
  std::int64_t source = 0;
  for (const py::handle node : nodes) {
    for (const auto& [neighbour, data] : as_dict(adjacency[node])) {
      PyObject* const position = PyDict_GetItem(positions.ptr(), neighbour.ptr());
      if (position == nullptr) throw py::key_error("an edge leads to no node of the graph");
      const std::int64_t target = PyLong_AsLongLong(position);
      if (!directed && target < source) continue;
      if (!is_multigraph) {
        edges.add(source, target, data);
        continue;
      }
      for (const auto& [key, parallel] : as_dict(data)) edges.add(source, target, parallel);
    }
    ++source;
  }
  return edges.finish();
}

}  // namespace

void bind_adjacency(py::module_& module) {
  module.def("walk_adjacency", walk_adjacency);
}

}  // namespace mgmoments::python
