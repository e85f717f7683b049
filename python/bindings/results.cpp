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
  Array<double> rows({matrix.side(), matrix.side()});
  double* cell = rows.mutable_data();
  for (std::size_t a = 0; a < matrix.side(); ++a) {
    for (std::size_t b = 0; b < matrix.side(); ++b) *cell++ = matrix(a, b);
  }
  return rows;
}

py::dict pair_values(const Result& result, std::size_t first, std::size_t second) {
  const DegreeSequence& degrees = result.space;
  py::dict values;
  for (const auto& [name, matrix] : io::matrices_of(result)) {
    values[name.c_str()] =
        first == second ? 0 : (*matrix)(degrees.class_of(first), degrees.class_of(second));
  }
  return values;
}

py::cpp_function product_with(const Result& result, const std::string& name) {
  return {[matrix = analysis::ClassOperator(result.space, matrix_named(result, name))](
              const Array<double>& x) {
    Array<double> y(x.size());
    matrix.apply(span_of(x), {y.mutable_data(), span_of(x).size()});
    return y;
  }};
}

void save_result(const Result& result, const std::string& path, bool force, bool node_matrices) {
  const py::gil_scoped_release released;
  const bool matrix_only = io::table_format(path) != io::TableFormat::kHdf5;
  const io::OutputFile output(path, force);
  if (matrix_only) {
    io::ExportOptions omega;
    omega.force = force;
    io::write_export(output, result, {}, omega);
  } else {
    io::write_result(output, result, {.node_matrices = node_matrices});
  }
}

Result load_result(const std::string& path) {
  const py::gil_scoped_release released;
  return io::read_result(path);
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
      .def("beta", [](const Result& result) { return to_array(result.moments.beta); })
      .def("rows", node_rows)
      .def("by_degree", class_rows)
      .def("pair", pair_values)
      .def("product", product_with)
      .def("save", save_result);
  module.def("is_result_file", [](const std::string& path) { return io::is_result_file(path); });
  module.def("load", load_result);
  module.def("estimate", estimate_moments);
  module.def("sample", sample_moments);
}

}  // namespace mgmoments::python
