#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "bindings.hpp"
#include "conversions.hpp"
#include "mgmoments/analysis/brought_model.hpp"
#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/from_memory.hpp"
#include "mgmoments/io/networks/read.hpp"
#include "mgmoments/io/networks/tables/edge_columns.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/text/strings.hpp"
#include "nodes.hpp"
#include "session.hpp"

namespace mgmoments::python {
namespace {

/// How to read one input.
struct ReadRequest {
  io::ReadOptions options;
  std::vector<Law> laws;  ///< if there are several

  ReadRequest(const std::map<std::string, std::string>& texts,
              const std::optional<NullChoice>& null) {
    for (const auto& [name, text] : texts) set(name, text);
    if (!null) return;
    if (const auto* name = std::get_if<std::string>(&*null)) {
      options.brought = analysis::model_of_null(*name, estimators::builtin_estimators());
    } else {
      options.brought = {std::get<const Result*>(*null)->space.model(), "the null"};
    }
    if (options.brought && (options.window || !laws.empty())) {
      throw InputError("{} is for one set of degrees under one model: give null an estimator",
                       options.brought->source);
    }
  }

  void set(const std::string& name, const std::string& text) {
    if (name == "window") {
      options.window = io::parse_duration(text);
    } else if (name == "node_attribute") {
      options.node_attribute = text;
    } else if (name == "model" && text.find(',') != std::string::npos) {
      std::vector<std::string> names;
      for (const std::string& each : boost::split(names, text, boost::is_any_of(","))) {
        const Law law = parse_law(io::trimmed(each));
        if (std::ranges::count(laws, law) > 0) throw InputError("'{}' is named twice", each);
        laws.push_back(law);
      }
    } else {
      io::set_read_option(options, name, text);
    }
  }

  /// These say which attributes or columns to hand over, after which the options no longer do.
  auto take_attributes(const std::vector<std::pair<std::string, bool>>& given) {
    std::vector<io::EdgeAttribute> attributes;
    attributes.reserve(given.size());
    for (const auto& [name, numeric] : given) attributes.push_back({name, numeric});
    const std::pair chosen(io::choose_weight(attributes, options),
                           io::choose_time(attributes, options));
    if (chosen.first && !options.ignores_weights()) options.weight.clear();
    return chosen;
  }
  /// From a table's header and first rows as CSV, so that the rules are those of a file.
  auto take_columns(std::string head) {
    io::TextInput input("", std::move(head));
    io::TableReader table(input, {.titles = false, .empty_columns = false, .delimiter = ','});
    options.header = true;
    const io::EdgeColumns chosen = io::find_edge_columns(table, options);
    options.header.reset();
    if (chosen.weight && !options.ignores_weights()) options.weight.clear();
    options.columns.clear();
    return std::tuple(chosen.source, chosen.target, chosen.weight, chosen.time, chosen.direction,
                      chosen.numeric_end_names);
  }
};

/// The networks of what `list` gives, as python/mgmoments/_forms.py describes a Reading.
py::list readings_of(const ReadRequest& request, bool notes_changes,
                     const std::function<io::Listing(const Monitor&)>& list) {
  Session session;
  auto readings = session.run([&] {
    std::vector<io::Reading> all;
    const auto keep = [&](io::Reading reading) { all.push_back(std::move(reading)); };
    const io::ChangeNote note = notes_changes ? session.monitor().note : io::ChangeNote();
    io::Listing listing = list(session.monitor());
    io::ReadOptions options = request.options;
    for (const Law law : request.laws) {
      options.law = law;
      io::for_each_network(listing, options, keep, note);
    }
    if (request.laws.empty()) io::for_each_network(std::move(listing), options, keep, note);
    return all;
  });
  py::list tuples;
  for (auto& [network, origins, window, values] : readings) {
    tuples.append(
        py::make_tuple(std::move(network), Array<std::int64_t>(to_array(origins)), window, values));
  }
  return tuples;
}

py::list from_file(const std::string& path, const ReadRequest& request) {
  const bool is_one = !request.options.window && request.laws.empty();  // whose line Python shows
  return readings_of(request, !is_one, [&](const Monitor& monitor) {
    return io::read_listing(path, request.options, monitor);
  });
}

py::list from_margins(const std::string& shape, const Array<double>& rows,
                      const Array<double>& columns, std::vector<std::string> labels,
                      const ReadRequest& request) {
  Network network = io::network_from_margins(parse_shape(shape), span_of(rows), span_of(columns),
                                             std::move(labels), request.options);
  Array<std::int64_t> origins(std::ssize(network.labels));
  std::iota(origins.mutable_data(), origins.mutable_data() + origins.size(), 0);
  py::list one;
  one.append(py::make_tuple(std::move(network), origins, "", py::list()));
  return one;
}

py::list from_edges(std::size_t node_count, const Array<std::int64_t>& sources,
                    const Array<std::int64_t>& targets, const Array<double>& weights,
                    std::vector<std::string> labels, const ReadRequest& request,
                    const py::kwargs& given) {
  io::EdgeArrays edges{node_count, span_of(sources), span_of(targets), span_of(weights)};
  take(given, "directed", edges.directed);
  take(given, "is_multigraph", edges.declares_multigraph);
  take(given, "columns", edges.columns);
  take(given, "is_list", edges.is_list);
  take(given, "times_are_dates", edges.times_are_dates);
  std::vector<std::string> sides;
  std::vector<std::string> end_names;
  Array<double> times(0);
  bool has_sides = false;
  take(given, "sides", sides);
  take(given, "end_names", end_names);
  take(given, "times", times);
  take(given, "has_sides", has_sides);
  edges.sides = sides;
  edges.end_names = end_names;
  edges.times = span_of(times);
  return readings_of(request, true, [&](const Monitor&) {
    io::Listing listing = io::listing_from_edges(edges, std::move(labels), request.options);
    if (has_sides) listing.sides = {io::Sides::Basis::kDeclared, "its type says so", listing.ends};
    return listing;
  });
}

std::optional<std::pair<std::size_t, std::size_t>> certain_ends(
    const std::vector<std::string>& headings) {
  const auto ends = io::find_ends(headings);
  if (!ends || !ends->certain) return std::nullopt;
  return std::pair(ends->source, ends->target);
}

std::pair<Array<double>, bool> parse_times(const std::vector<std::string>& texts) {
  std::vector<double> times;
  times.reserve(texts.size());
  bool are_dates = false;
  for (const std::string& text : texts) {
    const io::Instant instant = io::parse_instant(text);
    times.push_back(instant.value);
    are_dates = are_dates || instant.is_date();
  }
  return {to_array(times), are_dates};
}

}  // namespace

void bind_networks(py::module_& module) {
  bind_nodes<Network>(module, "Network").def("edges", [](const Network& network) {
    return network.graph ? py::object(to_array(*network.graph)) : py::none();
  });
  py::class_<ReadRequest>(module, "ReadOptions")
      .def(py::init<const std::map<std::string, std::string>&, const std::optional<NullChoice>&>())
      .def_property_readonly("shape",
                             [](const ReadRequest& request) {
                               return request.options.asked_shape()
                                          ? py::cast(request.options.asked_model().shape_name())
                                          : py::none();
                             })
      .def_property_readonly(
          "ignores_weights",
          [](const ReadRequest& request) { return request.options.ignores_weights(); })
      .def_property_readonly(
          "has_window", [](const ReadRequest& request) { return request.options.has_window(); })
      .def_property_readonly(
          "has_columns",
          [](const ReadRequest& request) { return !request.options.columns.empty(); })
      .def("assume_directed",
           [](ReadRequest& request) {
             io::ReadOptions& options = request.options;
             if (!options.asked_shape() && !options.symmetrize) options.shape = Shape::kDirected;
           })
      .def("take_attributes", &ReadRequest::take_attributes)
      .def("take_columns", &ReadRequest::take_columns);
  module.def("certain_ends", certain_ends);
  module.def("is_weight_or_time", [](std::string_view heading) {
    return io::is_weight_name(heading) || io::is_time_name(heading);
  });
  module.def("is_total_name", io::is_total_name);
  module.def("parse_times", parse_times);
  module.def("from_file", from_file);
  module.def("from_margins", from_margins);
  module.def("from_edges", from_edges);
}

}  // namespace mgmoments::python
