#include <map>
#include <nlohmann/json.hpp>

#include "bindings.hpp"
#include "conversions.hpp"
#include "mgmoments/analysis/brought_model.hpp"
#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/from_memory.hpp"
#include "mgmoments/io/networks/read.hpp"
#include "nodes.hpp"
#include "session.hpp"

namespace mgmoments::python {
namespace {

io::ReadOptions read_options_from(const std::map<std::string, std::string>& texts,
                                  const std::optional<NullChoice>& null) {
  io::ReadOptions options;
  for (const auto& [name, text] : texts) io::set_read_option(options, name, text);
  if (!null) return options;
  if (const auto* name = std::get_if<std::string>(&*null)) {
    options.brought = analysis::model_of_null(*name, estimators::builtin_estimators());
  } else {
    options.brought = {std::get<const Result*>(*null)->space.model(), "the null"};
  }
  return options;
}

/// The attribute that holds the weights, after which the options no longer name it.
std::optional<std::size_t> take_weight(
    io::ReadOptions& options, const std::vector<std::tuple<std::string, bool, bool>>& given) {
  std::vector<io::EdgeAttribute> attributes;
  attributes.reserve(given.size());
  for (const auto& [name, numeric, zeros] : given) attributes.push_back({name, numeric, zeros});
  const auto chosen = io::choose_weight(attributes, options);
  if (chosen && !options.ignores_weights()) options.weight.clear();
  return chosen;
}

Network from_file(const std::string& path, const io::ReadOptions& options) {
  Session session;
  return session.run([&] { return io::read_network(path, options, session.monitor()); });
}

Network from_degrees(const Array<double>& degrees, std::vector<std::string> labels,
                     const io::ReadOptions& options) {
  return io::network_from_degree_list(span_of(degrees), std::move(labels), options);
}

Network from_matrix(const Array<double>& cells, const std::vector<std::string>& labels,
                    const io::ReadOptions& options, const std::vector<std::string>& column_labels) {
  Session session;
  return session.run([&] {
    return io::network_from_matrix(span_of(cells), cells.shape(0), cells.shape(1), labels, options,
                                   session.monitor(), column_labels);
  });
}

Network from_edges(std::size_t node_count, const Array<std::int64_t>& sources,
                   const Array<std::int64_t>& targets, const Array<double>& weights,
                   const std::vector<std::string>& labels, const io::ReadOptions& options,
                   bool directed, const std::vector<std::string>& sides, bool is_multigraph,
                   std::optional<std::size_t> columns, bool is_list) {
  const io::EdgeArrays edges{node_count,       span_of(sources), span_of(targets),
                             span_of(weights), directed,         sides,
                             is_multigraph,    columns,          is_list};
  Session session;
  return session.run(
      [&] { return io::network_from_edges(edges, labels, options, session.monitor()); });
}

}  // namespace

void bind_networks(py::module_& module) {
  using namespace pybind11::literals;
  bind_nodes<Network>(module, "Network").def("edges", [](const Network& network) {
    return network.graph ? py::object(to_array(*network.graph)) : py::none();
  });
  py::class_<io::ReadOptions>(module, "ReadOptions")
      .def(py::init(&read_options_from))
      .def("take_weight", take_weight);
  const std::vector<std::string> none;
  module.def("from_file", from_file);
  module.def("from_degrees", from_degrees);
  module.def("from_matrix", from_matrix, "cells"_a, "labels"_a, "options"_a,
             "column_labels"_a = none);
  module.def("from_edges", from_edges, "nodes"_a, "sources"_a, "targets"_a, "weights"_a, "labels"_a,
             "options"_a, "directed"_a = false, "sides"_a = none, "is_multigraph"_a = false,
             "columns"_a = py::none(), "is_list"_a = false);
}

}  // namespace mgmoments::python
