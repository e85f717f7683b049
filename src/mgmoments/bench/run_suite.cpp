#include "mgmoments/bench/run_suite.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "mgmoments/bench/case_truth.hpp"
#include "mgmoments/bench/output/folder.hpp"
#include "mgmoments/bench/output/results_json.hpp"
#include "mgmoments/bench/profile/machine.hpp"
#include "mgmoments/bench/profile/profile_case.hpp"
#include "mgmoments/bench/report/report.hpp"
#include "mgmoments/bench/scoring/scores.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/core/version.hpp"

namespace mgmoments::bench {
namespace {

std::string truth_file_name(const Case& sampled) {
  return file_stem(sampled.name) + ".h5";
}

/// Says which case is speaking.
Monitor case_monitor(const std::string& label, const Monitor& monitor) {
  return {[label, &monitor](Progress progress) {
            if (!progress.stage.empty()) progress.stage = label + ": " + progress.stage;
            monitor.progress(progress);
          },
          [label, &monitor](std::string_view note) {
            monitor.note(fmt::format("{}: {}", label, note));
          },
          monitor.stop_requested};
}

/// How many pairs have each weight.
std::map<Degree, std::uint64_t> weight_counts(const Multigraph& graph) {
  std::map<Degree, std::uint64_t> counts;
  for (const Edge& edge : graph.edges()) ++counts[edge.weight];
  return counts;
}

TruthSummary record_of(const Case& current, const CaseTruth& truth, const std::string& file) {
  TruthSummary summary = summary_of(truth.result);
  summary.file = file;
  summary.reused = truth.reused;
  if (truth.result.sampling && !current.source.truth_file) {
    summary.asked = {current.sampling.accuracy, current.sampling.draws, current.resolves};
  }
  return summary;
}

void check_folder(const Suite& suite, const RunOptions& options, const Methods& methods) {
  std::vector<std::string> names;
  for (const Case& current : suite.cases) {
    names.push_back(current.name);
    require_distinct_files(current.estimators);
    if (options.force || current.source.truth_file) continue;
    check_truth_file(current, options.folder / truth_file_name(current), methods.samplers);
  }
  require_distinct_files(names);
}

class SuiteRun {
 public:
  SuiteRun(const Suite& suite, const RunOptions& options, const Methods& methods)
      : suite_(suite),
        options_(options),
        methods_(methods),
        folder_(options.folder, suite.name, options.force) {}

  SuiteResult run(const Monitor& monitor) const {
    SuiteResult results{.suite = suite_.name,
                        .title = suite_.title,
                        .program_version = std::string(program_version()),
                        .machine = this_machine(),
                        .cases = {}};
    for (const Case& current : suite_.cases) {
      const std::size_t count = suite_.cases.size();
      const std::string label =
          count == 1 ? current.name
                     : fmt::format("[{}/{}] {}", results.cases.size() + 1, count, current.name);
      results.cases.push_back(attempt(current, case_monitor(label, monitor)));
    }
    results.status = results.status_of_cases();
    folder_.save_results(options_.force ? results : with_earlier_cases(results));
    // What a stopped run reached gets its page too.
    write_report(options_.folder, {.progress = monitor.progress, .note = monitor.note});
    return results;
  }

 private:
  /// Running some of a suite's cases must not lose what was measured for the others.
  SuiteResult with_earlier_cases(SuiteResult results) const {
    if (suite_.all_names.size() <= suite_.cases.size()) return results;
    std::map<std::string, CaseResult> latest;
    for (const auto& cases : {folder_.earlier_cases(), std::exchange(results.cases, {})}) {
      for (const CaseResult& scored : cases) latest[scored.heading.name] = scored;
    }
    for (const std::string& name : suite_.all_names) {
      if (auto found = latest.extract(name)) results.cases.push_back(std::move(found.mapped()));
    }
    results.status = results.status_of_cases();
    return results;
  }

  CaseResult attempt(const Case& current, const Monitor& monitor) const {
    CaseResult scored{heading_of(current.name, current.source.network)};
    if (!current.sweep.parameters.empty()) scored.sweep = current.sweep;
    try {
      if (monitor.stop_requested()) throw Interrupted();
      measure(current, scored, monitor);
    } catch (const Interrupted&) {
      scored.error = "stopped; run again to go on";
    } catch (const std::exception& failure) {
      scored.heading.status = Status::kFailed;
      scored.error = failure.what();
      monitor.note(fmt::format("failed: {}", failure.what()));
    }
    return scored;
  }

  void measure(const Case& current, CaseResult& scored, const Monitor& monitor) const {
    const Network& network = current.source.network;
    if (!network.provenance.reading.empty()) monitor.note(network.provenance.reading);
    const Stopwatch started;
    CaseTruth found = truth_of(current, scored, monitor);
    const double truth_seconds = started.wall_seconds();
    std::map<std::string, Outcome<Submission>> early;
    if (current.resolves) {
      for (const std::string& name : current.estimators)
        early.emplace(name, submit(name, network, monitor));
      resolve_errors(found, inexact_among(early),
                     current.sampling.time_limit.value_or(0) - truth_seconds, current,
                     options_.folder / truth_file_name(current), options_, methods_.samplers,
                     monitor);
      scored.truth = record_of(current, found, truth_file_name(current));
    }
    const Result& truth = found.result;
    for (const std::string& name : current.estimators) {
      Outcome<Submission> submitted =
          current.resolves ? std::move(early.at(name)) : submit(name, network, monitor);
      const auto score_and_save = [&]() -> Outcome<Score> {
        if (const auto* failure = std::get_if<Failure>(&submitted)) return *failure;
        auto& submission = std::get<Submission>(submitted);
        Outcome<Score> outcome = score(truth, submission);
        submission.result.method = name;
        if (auto* scores = std::get_if<Score>(&outcome)) {
          scores->file = folder_.save_estimate(current.name, submission.result);
        }
        return outcome;
      };
      scored.estimators.emplace_back(name, outcome_of<Score>(score_and_save));
    }
    if (network.graph) scored.weights = weight_counts(*network.graph);
    if (current.vignette) scored.vignette = vignette_file(current, monitor);
    if (current.profile) {
      scored.profile = profile_case(current, truth, suite_.contenders, methods_.samplers,
                                    options_.threads, monitor);
    }
    scored.heading.status = case_status(scored.estimators, current.falls_short(truth));
  }

  Outcome<Submission> submit(const std::string& name, const Network& network,
                             const Monitor& monitor) const {
    monitor.progress({"estimating", name, {}, {}});
    return outcome_of<Submission>(
        [&] { return suite_.contenders.at(name).submit(network, monitor); });
  }

  /// No truth resolves the error of a count.
  std::vector<const Submission*> inexact_among(
      const std::map<std::string, Outcome<Submission>>& submitted) const {
    std::vector<const Submission*> estimates;
    for (const auto& [name, outcome] : submitted) {
      if (estimators::method_has(name, &estimators::Estimator::is_exact, methods_.estimators))
        continue;
      if (const auto* submission = std::get_if<Submission>(&outcome))
        estimates.push_back(submission);
    }
    return estimates;
  }

  CaseTruth truth_of(const Case& current, CaseResult& scored, const Monitor& monitor) const {
    const auto& published = current.source.truth_file;
    std::string file = truth_file_name(current);
    CaseTruth truth =
        published
            ? CaseTruth{read_truth(*published, current.source.network.space), true}
            : case_truth(current, options_.folder / file, options_, methods_.samplers, monitor);
    if (published) {
      file = folder_.save_published(current.name, truth.result);
      monitor.note("scored against " + published->string());
    }
    scored.truth = record_of(current, truth, file);
    return truth;
  }

  std::string vignette_file(const Case& current, const Monitor& monitor) const {
    analysis::VignetteOptions vignette = *current.vignette;
    vignette.planted = current.source.planted;
    vignette.seed = current.sampling.seed;
    vignette.threads = options_.threads;
    return folder_.save_vignette(current.name,
                                 analysis::modularity_vignette(current.source.network, vignette,
                                                               methods_.estimators, monitor));
  }

  const Suite& suite_;
  const RunOptions& options_;
  const Methods& methods_;
  OutputFolder folder_;
};

}  // namespace

SuiteResult measure_suite(const Suite& suite, const RunOptions& options, const Methods& methods,
                          const Monitor& monitor) {
  check_folder(suite, options, methods);
  return SuiteRun(suite, options, methods).run(monitor);
}

nlohmann::ordered_json run_suite(const Suite& suite, const RunOptions& options,
                                 const Methods& methods, const Monitor& monitor) {
  return to_json(measure_suite(suite, options, methods, monitor));
}

nlohmann::ordered_json run_suite(const std::filesystem::path& file, const RunOptions& options,
                                 const Methods& methods, const Monitor& monitor) {
  return run_suite(read_suite(file, {}, methods, monitor), options, methods, monitor);
}

}  // namespace mgmoments::bench
