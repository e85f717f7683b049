#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <variant>

#include "bindings.hpp"
#include "conversions.hpp"
#include "mgmoments/bench/compare.hpp"
#include "mgmoments/bench/output/results_json.hpp"
#include "mgmoments/bench/run_suite.hpp"
#include "mgmoments/bench/scoring/matrix_builder.hpp"
#include "mgmoments/bench/suite/shipped.hpp"
#include "mgmoments/cli/standings_text.hpp"
#include "session.hpp"

namespace mgmoments::python {
namespace {

using EstimatorNames = std::optional<std::vector<std::string>>;

/// `function` takes a network without edges, and gives a dictionary of matrices.
bench::NodeMatrices matrices_from(py::handle function, const GraphSpace& space,
                                  const std::vector<std::string>& labels, Session& session) {
  bench::NodeMatrices matrices;
  session.call_python([&] {
    const py::dict given = function(Network{labels, space, std::nullopt, {}});
    for (const auto& [name, cells] : {std::pair{"omega", &matrices.omega},
                                      {"chi", &matrices.chi},
                                      {"sigma", &matrices.sigma}}) {
      if (!given.contains(name)) continue;
      const Array<double> matrix(given[name]);
      cells->assign(matrix.data(), matrix.data() + matrix.size());
    }
  });
  return matrices;
}

estimators::Estimate packed_by_class(const bench::NodeMatrices& matrices, const GraphSpace& space) {
  const Network network{{}, space, std::nullopt, {}};
  const auto pack = [&](const std::vector<double>& cells) {
    if (cells.empty()) return ClassMatrix();
    bench::MatrixBuilder builder(network, bench::Indexing::kByClass);
    builder.add_rows(cells);
    return builder.take();
  };
  return {{pack(matrices.omega), pack(matrices.chi), pack(matrices.sigma), {}}};
}

bench::Methods methods_with(const py::dict& by_node, const py::dict& by_class, Session& session) {
  bench::Methods methods;
  for (const auto& [name, callable] : by_node) {
    methods.node_estimators.add(
        {py::str(name), [&session, function = callable](const Network& network) {
           return matrices_from(function, network.space, network.labels, session);
         }});
  }
  for (const auto& [name, callable] : by_class) {
    methods.estimators.add({py::str(name),
                            {},
                            [&session, function = callable](const GraphSpace& space) {
                              return packed_by_class(matrices_from(function, space, {}, session),
                                                     space);
                            },
                            {std::begin(kModels), std::end(kModels)}});
  }
  return methods;
}

/// The results, and the command line's tables of these cases.
py::tuple with_tables(const nlohmann::ordered_json& results,
                      const std::vector<bench::CaseResult>& cases, bool details = false) {
  return py::make_tuple(to_python(results), to_str(cli::suite_text(cases, details)));
}

py::tuple compare_estimators(const Result& truth, const EstimatorNames& names,
                             const py::dict& by_node, const py::dict& by_class,
                             const std::vector<std::pair<std::string, std::string>>& files) {
  Session session;
  const bench::Methods methods = methods_with(by_node, by_class, session);
  bench::CompareOptions options{names, {}};
  for (const auto& [name, path] : files) options.files.push_back({name, path});
  const auto scored = session.run(
      [&] { return bench::score_estimators(truth, options, methods, session.monitor()); });
  return with_tables(bench::to_json(scored), {scored});
}

bench::Suite suite_of(const Network& network, const runs::SampleOptions& sampling,
                      const bench::Methods& methods) {
  runs::check_options(network.space, sampling, methods.samplers);
  const std::string& file = network.provenance.name;
  const std::string name = file.empty() ? "network" : bench::plain_stem(file);
  bench::Suite suite{name, "", bench::contenders_of(methods), {}};
  suite.cases.push_back({name, {network}, sampling, suite.contenders.names()});
  return suite;
}

/// `names` replace each case's own estimators, and `added` join them.
py::tuple run_cases(const std::variant<std::string, const Network*>& source,
                    const std::string& folder, const EstimatorNames& names,
                    const std::vector<std::string>& added, const py::dict& by_node,
                    const py::dict& by_class, const py::dict& given) {
  const runs::SampleOptions sampling = sample_options(given);
  bench::RunOptions options{.folder = folder, .threads = sampling.threads};
  take(given, "force", options.force);
  bench::SuiteSelection selection;
  take(given, "cases", selection.cases);
  std::string shipped;
  take(given, "shipped", shipped);
  std::string keys;
  take(given, "keys", keys);
  std::map<std::string, std::string> inputs;
  take(given, "inputs", inputs);
  selection.inputs.insert(inputs.begin(), inputs.end());

  Session session;
  const bench::Methods methods = methods_with(by_node, by_class, session);
  const auto results = session.run([&] {
    bench::Suite suite = [&] {
      const auto* file = std::get_if<std::string>(&source);
      if (file == nullptr) return suite_of(*std::get<const Network*>(source), sampling, methods);
      if (keys.empty())
        return bench::read_suite(bench::find_suite(*file, shipped), selection, methods,
                                 session.monitor());
      return bench::suite_of_keys(nlohmann::ordered_json::parse(keys), *file, selection, methods,
                                  session.monitor());
    }();
    for (bench::Case& current : suite.cases) {
      if (names) current.estimators = *names;
      for (const std::string& name : current.estimators) suite.contenders.at(name);
      for (const std::string& name : added) {
        if (std::ranges::count(current.estimators, name) == 0) current.estimators.push_back(name);
      }
    }
    return bench::measure_suite(suite, options, methods, session.monitor());
  });
  return with_tables(bench::to_json(results), results.cases, py::bool_(given["details"]));
}

}  // namespace

void bind_benchmarks(py::module_& module) {
  module.def("compare", compare_estimators);
  module.def("run", run_cases);
}

}  // namespace mgmoments::python
