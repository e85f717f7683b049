#include "mgmoments/bench/profile.hpp"

#include <nlohmann/json.hpp>

#include "mgmoments/bench/output/results_json.hpp"
#include "mgmoments/bench/profile/profile_case.hpp"
#include "mgmoments/bench/run_suite.hpp"
#include "mgmoments/bench/scoring/scores.hpp"

namespace mgmoments::bench {
namespace {

Suite suite_of_one(const Network& network, const ProfileOptions& options, const Methods& methods) {
  const std::string stem = plain_stem(network.provenance.name);
  const std::string name = stem.empty() ? "network" : stem;
  Suite suite{"profile of " + name, "", contenders_of(methods), {}};
  suite.cases.push_back({.name = name,
                         .source = {network, options.read_again, options.truth_file},
                         .sampling = options.truth,
                         .estimators = options.estimators.value_or(suite.contenders.names()),
                         .profile = options.settings});
  return suite;
}

void check_profile(const Suite& suite, const Methods& methods) {
  const Case& profiled = suite.cases.front();
  const ProfileSettings& settings = *profiled.profile;
  if (!(settings.seconds > 0)) throw InputError("the seconds of a profile must be above 0");
  if (settings.repeats < 1 || settings.repeats > kMaxRepeats) {
    throw InputError("a profile takes from 1 to {} repeats", kMaxRepeats);
  }
  samplers_to_time(settings, profiled.source.network.space.model(), methods.samplers);
  for (const std::string& name : profiled.estimators) suite.contenders.at(name);
  runs::check_options(profiled.source.network.space, profiled.sampling, methods.samplers);
}

}  // namespace

Profile measure_profile(const Network& network, const ProfileOptions& options,
                        const Methods& methods, const Monitor& monitor) {
  const Suite suite = suite_of_one(network, options, methods);
  check_profile(suite, methods);
  std::optional<Result> truth;
  if (options.truth_file) truth = read_truth(*options.truth_file, network.space);
  const int threads = options.truth.threads;
  if (options.folder) {
    const SuiteResult results =
        measure_suite(suite, {*options.folder, threads, options.force}, methods, monitor);
    const CaseResult& scored = results.cases.front();
    if (scored.profile) return *scored.profile;
    if (scored.heading.status == Status::kNotRun) throw Interrupted();
    throw std::runtime_error(scored.error.value_or("the profile failed"));
  }
  if (!truth) truth = runs::sample(network, options.truth, methods.samplers, monitor);
  return profile_case(suite.cases.front(), *truth, suite.contenders, methods.samplers, threads,
                      monitor);
}

nlohmann::ordered_json profile(const Network& network, const ProfileOptions& options,
                               const Methods& methods, const Monitor& monitor) {
  return to_json(measure_profile(network, options, methods, monitor));
}

}  // namespace mgmoments::bench
