#include "mgmoments/bench/compare.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "mgmoments/bench/scoring/matrix_file.hpp"
#include "mgmoments/bench/scoring/scores.hpp"

namespace mgmoments::bench {

nlohmann::ordered_json compare(const Result& truth, const CompareOptions& options,
                               const Methods& methods, const Monitor& monitor) {
  require_truth(truth, "the file");
  const Network network = network_of(truth);
  const Contenders known = contenders_of(methods);
  Contenders chosen("estimator");
  for (const std::string& name : options.estimators.value_or(known.names())) {
    chosen.add(known.at(name));
  }

  // Files first, so that a bad one is refused before any estimator runs.
  auto files = nlohmann::ordered_json::object();
  for (const auto& [name, path] : options.files) {
    if (chosen.contains(name) || files.contains(name)) {
      throw InputError("the estimator name '{}' is taken: give {} another", name, path.string());
    }
    files[name] = score_json(truth, read_matrix_file(path, network));
  }

  nlohmann::ordered_json scored = case_json(truth.provenance.name, network);
  scored["truth"] = truth_json(truth);
  auto& entries = scored["estimators"] = nlohmann::ordered_json::object();
  for (const Contender& contender : chosen.entries()) {
    entries[contender.name] =
        score_or_error([&] { return score_json(truth, contender.submit(network, monitor)); });
  }
  entries.update(files);
  scored["status"] = case_status(entries, false);
  return scored;
}

}  // namespace mgmoments::bench
