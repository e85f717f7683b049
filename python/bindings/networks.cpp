#include <map>
#include <nlohmann/json.hpp>

#include "bindings.hpp"
#include "conversions.hpp"
#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/from_memory.hpp"
#include "mgmoments/io/networks/read.hpp"
#include "mgmoments/io/summary.hpp"

namespace mgmoments::python {
namespace {

using OptionTexts = std::map<std::string, std::string>;

io::ReadOptions read_options_from(const OptionTexts& texts) {
  io::ReadOptions options;
  for (const auto& [name, text] : texts) io::set_read_option(options, name, text);
  return options;
}

Network from_file(const std::string& path, const OptionTexts& options) {
  const py::gil_scoped_release released;
  return io::read_network(path, read_options_from(options));
}

Network from_degrees(const Array<double>& degrees, std::vector<std::string> labels,
                     const OptionTexts& options) {
  return io::network_from_degree_list(span_of(degrees), std::move(labels),
                                      read_options_from(options));
}

Network from_matrix(const Array<double>& cells, std::vector<std::string> labels,
                    const OptionTexts& options) {
  const py::gil_scoped_release released;
  return io::network_from_matrix(span_of(cells), cells.shape(0), cells.shape(1), std::move(labels),
                                 read_options_from(options));
}

Network from_edges(std::size_t node_count, const Array<std::int64_t>& sources,
                   const Array<std::int64_t>& targets, const Array<double>& weights, bool directed,
                   const std::vector<std::string>& sides, std::vector<std::string> labels,
                   const OptionTexts& options) {
  const py::gil_scoped_release released;
  return io::network_from_edges(
      {node_count, span_of(sources), span_of(targets), span_of(weights), directed, sides},
      std::move(labels), read_options_from(options));
}

std::optional<std::size_t> weight_among(const std::vector<std::pair<std::string, bool>>& given,
                                        const OptionTexts& options) {
  std::vector<io::EdgeAttribute> attributes;
  attributes.reserve(given.size());
  for (const auto& [name, numeric] : given) attributes.push_back({name, numeric});
  return io::choose_weight(attributes, read_options_from(options));
}

}  // namespace

void bind_networks(py::module_& module) {
  py::class_<Network>(module, "Network")
      .def("labels", [](const Network& network) { return network.labels; })
      .def("degrees", [](const Network& network) { return to_array(network.space.degrees()); })
      .def("edges",
           [](const Network& network) {
             return network.graph ? py::object(to_array(*network.graph)) : py::none();
           })
      .def("summary", [](const Network& network) { return to_python(io::summarize(network)); });
  module.def("from_file", from_file);
  module.def("from_degrees", from_degrees);
  module.def("from_matrix", from_matrix);
  module.def("from_edges", from_edges);
  module.def("choose_weight", weight_among);
  module.def("require_square", io::require_square);
}

}  // namespace mgmoments::python
