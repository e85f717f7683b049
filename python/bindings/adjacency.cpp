#include <array>
#include <bit>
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

/// Each node's place in a list. A neighbour is one of the nodes, so a hash that no other node has
/// names it, and saves following pointers to compare the two.
class NodePositions {
 public:
  explicit NodePositions(const py::list& nodes) : slots_(std::bit_ceil(3 * nodes.size() + 1)) {
    std::int64_t position = 0;
    for (const py::handle node : nodes) {
      const py::ssize_t hash = py::hash(node);
      Slot& slot = slot_of(hash);
      if (slot.hash == kNoHash) {
        slot = {hash, position};
      } else {
        others_[node] = position;
        if (slot.hash == hash && slot.position >= 0) {
          others_[nodes[static_cast<std::size_t>(slot.position)]] = slot.position;
          slot.position = -1;
        }
      }
      ++position;
    }
  }

  void prefetch(PyObject* node) { __builtin_prefetch(&slot_of(py::hash(node))); }

  std::int64_t operator()(PyObject* node) {
    const py::ssize_t hash = py::hash(node);
    if (const Slot& slot = slot_of(hash); slot.hash == hash && slot.position >= 0) {
      return slot.position;
    }
    PyObject* const position = PyDict_GetItem(others_.ptr(), node);
    if (position == nullptr) throw py::key_error("an edge leads to no node of the graph");
    return PyLong_AsLongLong(position);
  }

 private:
  static constexpr py::ssize_t kNoHash = -1;  // as in Python
  struct Slot {
    py::ssize_t hash = kNoHash;
    std::int64_t position = -1;  ///< or -1, if several nodes have that hash
  };

  Slot& slot_of(py::ssize_t hash) {
    return slots_[static_cast<std::size_t>(hash) & (slots_.size() - 1)];
  }

  std::vector<Slot> slots_;
  py::dict others_;  ///< the nodes that no slot names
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
    for_each_item(neighbours.ptr(),
                  [&](PyObject* neighbour, PyObject*) { position_of.prefetch(neighbour); });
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
