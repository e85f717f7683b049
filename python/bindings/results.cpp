#include "bindings.hpp"
#include "conversions.hpp"
#include "mgmoments/analysis/class_operator.hpp"
#include "mgmoments/io/results/export.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/runs/best_estimate.hpp"
#include "mgmoments/runs/sample_file.hpp"
#include "nodes.hpp"
#include "session.hpp"

namespace mgmoments::python {
namespace {

const ClassMatrix& matrix_named(const Result& result, const std::string& name) {
  std::vector<std::string> names;
  for (const io::NamedMatrix& matrix : io::matrices_of(result)) {
    if (matrix.name == name) return *matrix.values;
    names.push_back(matrix.name);
  }
  throw InputError("this result of {} has no '{}': choose from {}", result.method, name,
                   fmt::join(names, ", "));
}

Array<double> node_rows(const Result& result, const std::string& name, std::size_t first,
                        std::size_t count) {
  const ClassMatrix& matrix = matrix_named(result, name);
  const std::size_t side = result.space.column_count();
  Array<double> rows({count, side});
  double* cells = rows.mutable_data();
  for (std::size_t row = 0; row < count; ++row) {
    io::expand_row(matrix, result.space, first + row, {cells + row * side, side});
  }
  return rows;
}

Array<double> class_rows(const Result& result, const std::string& name) {
  const ClassMatrix& matrix = matrix_named(result, name);
  const std::size_t first = matrix.layout().first_row;
  const std::size_t columns = io::column_axis(result.space).class_count;
  Array<double> rows({matrix.side() - first, columns});
  for (std::size_t a = first; a < matrix.side(); ++a) {
    io::copy_class_row(matrix, a, {rows.mutable_data() + (a - first) * columns, columns});
  }
  return rows;
}

py::list beta_by_node(const Result& result) {
  if (result.moments.beta.empty()) return py::list();
  return for_each_axis(result.space, [&](const io::Axis& axis) {
    return to_array(
        io::expand_by_node(io::margins_along(axis, result.moments.beta), axis, result.space));
  });
}

py::dict pair_values(const Result& result, std::size_t source, std::size_t target) {
  const auto [a, b] = result.space.cell_of(source, target);
  py::dict values;
  for (const auto& [name, matrix] : io::matrices_of(result)) {
    values[name.c_str()] = result.space.has_pair(source, target) ? (*matrix)(a, b) : 0;
  }
  return values;
}

py::cpp_function product_with(const Result& result, const std::string& name) {
  return {[matrix = analysis::ClassOperator(result.space, matrix_named(result, name))](
              const Array<double>& x, bool transposed) {
    const std::size_t size = transposed ? matrix.columns() : matrix.rows();
    Array<double> y(static_cast<py::ssize_t>(size));
    if (transposed) {
      matrix.apply_transposed(span_of(x), {y.mutable_data(), size});
    } else {
      matrix.apply(span_of(x), {y.mutable_data(), size});
    }
    return y;
  }};
}

/// A name in .h5 asks for the whole result, unless some part of it is named.
io::ExportOptions export_options(const std::string& output, const py::dict& given) {
  io::ExportOptions options;
  bool pairs = false;
  take(given, "pairs", pairs);
  take(given, "moments", options.moments);
  take(given, "at_least", options.at_least);
  take(given, "labels", options.labels);
  take(given, "force", options.force);
  if (pairs) {
    options.shape = io::ExportShape::kPairs;
  } else if (given.contains("publish") ||
             (!given.contains("moments") && io::table_format(output) == io::TableFormat::kHdf5)) {
    options.shape = io::ExportShape::kPublication;
  }
  return options;
}

void export_held(const Result& result, const std::string& output, const py::dict& given) {
  const io::ExportOptions options = export_options(output, given);
  const py::gil_scoped_release released;
  io::write_export(io::OutputFile(output, options.force), result, {}, options);
}

void export_file(const std::string& input, const std::string& output, const py::dict& given) {
  const io::ExportOptions options = export_options(output, given);
  Session session;
  session.run([&] {
    io::export_result(input, output, options, session.monitor());
    return true;
  });
}

/// For a file of our own, which needs no matrices by node.
void save_compact(const Result& result, const std::string& path) {
  const py::gil_scoped_release released;
  io::write_result(io::OutputFile(path, true), result, {.node_matrices = false});
}

Result load_result(const std::string& path, bool check) {
  const py::gil_scoped_release released;
  const io::ResultFile file(path);
  return check ? file.read_and_check() : file.read();
}

Result estimate_moments(const Network& network, const std::string& estimator) {
  Session session;
  return session.run([&] {
    return runs::estimate(network, estimator, estimators::builtin_estimators(), session.monitor());
  });
}

/// The ground truth, and whether it reached what was asked.
std::pair<Result, bool> sample_moments(const Network& network, const py::dict& given,
                                       const std::optional<std::string>& output) {
  const runs::SampleOptions options = sample_options(given);
  runs::FileOptions file;
  take(given, "resume", file.resume);
  take(given, "force", file.force);
  take(given, "checkpoint_every", file.checkpoint_seconds);
  const samplers::Registry samplers = samplers::builtin_samplers();
  Session session;
  Result truth = session.run([&] {
    return output
               ? runs::sample_to_file(network, options, *output, file, samplers, session.monitor())
               : runs::sample(network, options, samplers, session.monitor());
  });
  const bool done = runs::meets(truth, options);
  return {std::move(truth), done};
}

}  // namespace

void bind_results(py::module_& module) {
  bind_nodes<Result>(module, "Result")
      .def("beta", beta_by_node)
      .def("citation", [](const Result& result) { return to_python(io::citation_of(result)); })
      .def("rows", node_rows)
      .def("by_degree", class_rows)
      .def("pair", pair_values)
      .def("product", product_with)
      .def("export", export_held)
      .def("save_compact", save_compact);
  module.def("is_result_file", [](const std::string& path) { return io::is_result_file(path); });
  module.def("export", export_file);
  module.def("load", load_result, py::arg("path"), py::arg("check") = false);
  module.def("estimate", estimate_moments);
  module.def("sample", sample_moments);
}

}  // namespace mgmoments::python
