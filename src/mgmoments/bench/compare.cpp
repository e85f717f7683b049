#include "mgmoments/bench/compare.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "mgmoments/bench/output/results_json.hpp"
#include "mgmoments/bench/scoring/matrix_file.hpp"
#include "mgmoments/bench/scoring/scores.hpp"

namespace mgmoments::bench {

CaseResult score_estimators(const Result& truth, const CompareOptions& options,
                            const Methods& methods, const Monitor& monitor) {
  require_truth(truth, "the file");
  const Network network = network_of(truth);
  const Contenders known = contenders_of(methods);
  Contenders chosen("estimator");
  for (const std::string& name : options.estimators.value_or(known.names())) {
    chosen.add(known.at(name));
  }

  // Files first, so that a bad one is refused before any estimator runs.
  Named<Outcome<Score>> files;
  for (const EstimateFile& file : options.files) {
    const auto has_name = [&](const auto& scored) { return scored.first == file.name; };
    if (chosen.contains(file.name) || std::ranges::any_of(files, has_name)) {
      throw InputError("the estimator name '{}' is taken: give {} another", file.name,
                       file.path.string());
    }
    files.emplace_back(file.name, score(truth, read_matrix_file(file.path, network)));
  }

  CaseResult scored{.heading = heading_of(truth.provenance.name, network),
                    .truth = summary_of(truth)};
  for (const Contender& contender : chosen.entries()) {
    const auto measure = [&] { return score(truth, contender.submit(network, monitor)); };
    scored.estimators.emplace_back(contender.name, outcome_of<Score>(measure));
  }
  scored.estimators.insert(scored.estimators.end(), files.begin(), files.end());
  scored.heading.status = case_status(scored.estimators, false);
  return scored;
}

nlohmann::ordered_json compare(const Result& truth, const CompareOptions& options,
                               const Methods& methods, const Monitor& monitor) {
  return to_json(score_estimators(truth, options, methods, monitor));
}

}  // namespace mgmoments::bench
