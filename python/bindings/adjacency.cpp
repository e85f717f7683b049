#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "bindings.hpp"
#include "conversions.hpp"

// networkx holds a graph as dictionaries of dictionaries, which a loop in Python is slow to walk.
namespace mgmoments::python {
namespace {

/// Calls visit(key, value) for each item. A view of a graph has other mappings than dictionaries.
template <typename Visit>
void for_each_item(PyObject* mapping, const Visit& visit) {
  if (!PyDict_Check(mapping)) {
    return for_each_item(py::dict(py::reinterpret_borrow<py::object>(mapping)).ptr(), visit);
  }
  PyObject* key = nullptr;
  PyObject* value = nullptr;
  for (py::ssize_t at = 0; PyDict_Next(mapping, &at, &key, &value) != 0;) visit(key, value);
}

/// Each node's place in a list. Small integers, the commonest nodes, are found without hashing.
class NodePositions {
 public:
  explicit NodePositions(const py::list& nodes) : of_integer_(2 * nodes.size(), -1) {
    std::int64_t position = 0;
    for (const py::handle node : nodes) {
      if (std::int64_t* slot = slot_of(node.ptr())) *slot = position;
      of_any_[node] = position++;
    }
  }

  std::int64_t operator()(PyObject* node) {
    if (const std::int64_t* slot = slot_of(node); slot != nullptr && *slot >= 0) return *slot;
    PyObject* const position = PyDict_GetItem(of_any_.ptr(), node);
    if (position == nullptr) throw py::key_error("an edge leads to no node of the graph");
    return PyLong_AsLongLong(position);
  }

 private:
  std::int64_t* slot_of(PyObject* node) {
    auto* const numpy_integer = reinterpret_cast<PyTypeObject*>(numpy_integer_.ptr());
    if (!PyLong_CheckExact(node) && !PyObject_TypeCheck(node, numpy_integer)) return nullptr;
    int overflow = 0;  // which gives -1
    const auto value = static_cast<std::size_t>(PyLong_AsLongLongAndOverflow(node, &overflow));
    if (value == SIZE_MAX) PyErr_Clear();  // to NumPy a timedelta is an integer, but has no index
    return value < of_integer_.size() ? &of_integer_[value] : nullptr;
  }

  py::object numpy_integer_ = py::module_::import("numpy").attr("integer");
  std::vector<std::int64_t> of_integer_;
  py::dict of_any_;
};

class EdgeGatherer {
 public:
  void add(std::int64_t source, std::int64_t target, PyObject* attributes) {
    for_each_item(attributes,
                  [&](PyObject* name, PyObject* value) { append(full_column(name), value); });
    ends_.push_back({source, target});
  }

  py::tuple finish() {
    for (const auto& entry : columns_) full_column(entry.first.ptr());
    const auto* first = reinterpret_cast<const std::int64_t*>(ends_.data());
    return py::make_tuple(Array<std::int64_t>({ends_.size(), std::size_t{2}}, first), columns_);
  }

 private:
  static void append(PyObject* column, PyObject* value) {
    if (PyList_Append(column, value) != 0) throw py::error_already_set();
  }

  /// With None for each edge so far that lacks the attribute.
  PyObject* full_column(PyObject* name) {
    if (name != last_name_.ptr()) {
      last_name_ = py::reinterpret_borrow<py::object>(name);
      if (!columns_.contains(last_name_)) columns_[last_name_] = py::list();
      last_column_ = py::object(columns_[last_name_]).ptr();
    }
    while (PyList_GET_SIZE(last_column_) < std::ssize(ends_)) append(last_column_, Py_None);
    return last_column_;
  }

  std::vector<std::array<std::int64_t, 2>> ends_;
  py::dict columns_;
  py::object last_name_;
  PyObject* last_column_ = nullptr;  ///< held by columns_
};

py::tuple walk_adjacency(const py::list& nodes, const py::iterable& adjacency, bool directed,
                         bool is_multigraph) {
  NodePositions position_of(nodes);
  EdgeGatherer edges;
  for (const py::handle entry : adjacency) {
    const auto [node, row] = entry.cast<std::pair<py::object, py::object>>();
    const py::dict neighbours = row;
    const std::int64_t source = position_of(node.ptr());
    // The objects lie all over the heap, and this waits for a row's at once.
    for_each_item(neighbours.ptr(), [](PyObject* neighbour, PyObject* data) {
      __builtin_prefetch(neighbour);
      __builtin_prefetch(data);
    });
    for_each_item(neighbours.ptr(), [&](PyObject* neighbour, PyObject* data) {
      const std::int64_t target = position_of(neighbour);
      if (!directed && target < source) return;
      if (!is_multigraph) return edges.add(source, target, data);
      for_each_item(data,
                    [&](PyObject*, PyObject* parallel) { edges.add(source, target, parallel); });
    });
  }
  return edges.finish();
}

}  // namespace

void bind_adjacency(py::module_& module) {
  module.def("walk_adjacency", walk_adjacency);
}

}  // namespace mgmoments::python
