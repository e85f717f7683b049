#include <nlohmann/json.hpp>

#include "bindings.hpp"
#include "conversions.hpp"
#include "mgmoments/runs/merge.hpp"
#include "mgmoments/runs/verify.hpp"
#include "session.hpp"

namespace mgmoments::python {
namespace {

py::object verify_truth(const Result& stored, const Network* input, const py::dict& given) {
  runs::VerifyOptions options{.input = input};
  take(given, "threads", options.threads);
  Session session;
  const runs::Verdict verdict = session.run([&] {
    return runs::verify(stored, options, samplers::builtin_samplers(), session.monitor());
  });
  return to_python(runs::verdict_json(verdict, stored));
}

Result merge_truths(const std::vector<std::string>& inputs, const std::string& output,
                    const py::dict& given) {
  runs::MergeOptions options;
  take(given, "force", options.force);
  if (given.contains("mean_error") || given.contains("max_error")) {
    options.accuracy = sample_options(given).accuracy;
  }
  Session session;
  return session.run([&] {
    return runs::merge_files({inputs.begin(), inputs.end()}, output, options, session.monitor());
  });
}

}  // namespace

void bind_datasets(py::module_& module) {
  module.def("verify", verify_truth);
  module.def("merge", merge_truths);
}

}  // namespace mgmoments::python
