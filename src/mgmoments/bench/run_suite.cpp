#include "mgmoments/bench/run_suite.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "mgmoments/bench/output/folder.hpp"
#include "mgmoments/bench/profile/machine.hpp"
#include "mgmoments/bench/profile/profile_case.hpp"
#include "mgmoments/bench/report/report.hpp"
#include "mgmoments/bench/scoring/scores.hpp"
#include "mgmoments/core/version.hpp"
#include "mgmoments/runs/sample_file.hpp"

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

nlohmann::ordered_json opening_json(const Case& current) {
  nlohmann::ordered_json json = case_json(current.name, current.source.network);
  if (current.swept.empty()) return json;
  json["sweep"]["group"] = current.group;
  for (const auto& parameter : current.swept) {
    auto& entry = json["sweep"]["parameters"][parameter.first];
    std::visit([&entry](const auto& value) { entry = value; }, parameter.second);
  }
  return json;
}

/// How many pairs have each weight.
std::map<Degree, std::uint64_t> weight_counts(const Multigraph& graph) {
  std::map<Degree, std::uint64_t> counts;
  for (const Edge& edge : graph.edges()) ++counts[edge.weight];
  return counts;
}

const char* suite_status(const nlohmann::ordered_json& cases) {
  const char* status = "done";
  for (const auto& scored : cases) {
    if (scored["status"] == "failed") return "failed";
    if (scored["status"] != "done") status = "unconverged";
  }
  return status;
}

void check_folder(const Suite& suite, const RunOptions& options, const Methods& methods) {
  std::vector<std::string> names;
  for (const Case& current : suite.cases) {
    names.push_back(current.name);
    require_distinct_files(current.estimators);
    if (options.force || current.source.truth_file) continue;
    runs::check_resumable(current.source.network, current.sampling,
                          options.folder / truth_file_name(current), methods.samplers);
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

  nlohmann::ordered_json run(const Monitor& monitor) const {
    auto cases = nlohmann::ordered_json::array();
    for (const Case& current : suite_.cases) {
      const std::string label =
          suite_.cases.size() == 1
              ? current.name
              : fmt::format("[{}/{}] {}", cases.size() + 1, suite_.cases.size(), current.name);
      cases.push_back(attempt(current, case_monitor(label, monitor)));
    }
    nlohmann::ordered_json results{
        {"suite", suite_.name},          {"title", suite_.title},
        {"status", suite_status(cases)}, {"program_version", program_version()},
        {"machine", machine_json()},     {"cases", std::move(cases)}};
    folder_.save_results(options_.force ? results : with_earlier_cases(results));
    // What a stopped run reached gets its page too.
    write_report(options_.folder, {.progress = monitor.progress, .note = monitor.note});
    return results;
  }

 private:
  /// Running some of a suite's cases must not lose what was measured for the others.
  nlohmann::ordered_json with_earlier_cases(nlohmann::ordered_json results) const {
    if (suite_.all_names.size() <= suite_.cases.size()) return results;
    std::map<std::string, nlohmann::ordered_json> latest;
    for (const auto& cases : {folder_.earlier_cases(), results["cases"]}) {
      for (const auto& scored : cases) latest[scored["name"].get<std::string>()] = scored;
    }
    auto& cases = results["cases"] = nlohmann::ordered_json::array();
    for (const std::string& name : suite_.all_names) {
      if (const auto found = latest.find(name); found != latest.end()) {
        cases.push_back(std::move(found->second));
      }
    }
    results["status"] = suite_status(cases);
    return results;
  }

  nlohmann::ordered_json attempt(const Case& current, const Monitor& monitor) const {
    nlohmann::ordered_json json = opening_json(current);
    try {
      if (monitor.stop_requested()) throw Interrupted();
      measure(current, json, monitor);
    } catch (const Interrupted&) {
      json["error"] = "stopped; run again to go on";
    } catch (const std::exception& failure) {
      json["status"] = "failed";
      json["error"] = failure.what();
      monitor.note(fmt::format("failed: {}", failure.what()));
    }
    return json;
  }

  /// Fills `json` as it goes, so that a failure keeps what came before it.
  void measure(const Case& current, nlohmann::ordered_json& json, const Monitor& monitor) const {
    const Network& network = current.source.network;
    if (!network.provenance.reading.empty()) monitor.note(network.provenance.reading);
    const Result truth = current.source.truth_file ? published_truth(current, json, monitor)
                                                   : sampled_truth(current, json, monitor);
    json["estimators"] = nlohmann::ordered_json::object();
    for (const std::string& name : current.estimators) {
      monitor.progress({"estimating", name, {}, {}});
      json["estimators"][name] = score_or_error([&] {
        Submission submission = suite_.contenders.at(name).submit(network, monitor);
        nlohmann::ordered_json score = score_json(truth, submission);
        submission.result.method = name;
        score["file"] = folder_.save_estimate(current.name, submission.result);
        return score;
      });
    }
    if (network.graph) json["weights"] = weight_counts(*network.graph);
    if (current.vignette) json["vignette"] = vignette_file(current, monitor);
    if (current.profile) {
      json["profile"] = profile_case(current, truth, suite_.contenders, methods_.samplers,
                                     options_.threads, monitor);
    }
    json["status"] = case_status(json["estimators"], current.falls_short(truth));
  }

  Result published_truth(const Case& current, nlohmann::ordered_json& json,
                         const Monitor& monitor) const {
    Result truth = read_truth(*current.source.truth_file, current.source.network.space);
    json["truth"] = truth_json(truth);
    json["truth"]["file"] = folder_.save_published(current.name, truth);
    json["truth"]["reused"] = true;
    monitor.note("scored against " + current.source.truth_file->string());
    return truth;
  }

  Result sampled_truth(const Case& current, nlohmann::ordered_json& json,
                       const Monitor& monitor) const {
    runs::SampleOptions sampling = current.sampling;
    sampling.threads = options_.threads;
    sampling.ranks = options_.ranks;
    const std::filesystem::path path = options_.folder / truth_file_name(current);
    bool reused = false;
    Result truth = runs::sample_to_file(
        current.source.network, sampling, path,
        {.resume = true, .force = options_.force, .on_reuse = [&] { reused = true; }},
        methods_.samplers, monitor);
    json["truth"] = truth_json(truth);
    json["truth"]["file"] = truth_file_name(current);
    json["truth"]["reused"] = reused;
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

nlohmann::ordered_json run_suite(const Suite& suite, const RunOptions& options,
                                 const Methods& methods, const Monitor& monitor) {
  check_folder(suite, options, methods);
  return SuiteRun(suite, options, methods).run(monitor);
}

nlohmann::ordered_json run_suite(const std::filesystem::path& file, const RunOptions& options,
                                 const Methods& methods, const Monitor& monitor) {
  return run_suite(read_suite(file, {}, methods, monitor), options, methods, monitor);
}

}  // namespace mgmoments::bench
