#include "mgmoments/bench/profile/profile_case.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "mgmoments/bench/profile/machine.hpp"
#include "mgmoments/bench/profile/timed_run.hpp"
#include "mgmoments/bench/scoring/scores.hpp"
#include "mgmoments/core/parallel.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/core/stopwatch.hpp"
#include "mgmoments/core/temporary_folder.hpp"
#include "mgmoments/estimators/omega1.hpp"
#include "mgmoments/io/results/result_file.hpp"

namespace mgmoments::bench {
namespace {

constexpr std::array<const char*, 3> kTimeToBeatKinds{"measured", "extrapolated", "at_least"};

nlohmann::ordered_json spread_json(const Spread& spread) {
  return {{"median", spread.median}, {"min", spread.min}, {"max", spread.max}};
}

double cpu_seconds_of(const std::function<void()>& work) {
  const Stopwatch stopwatch;
  work();
  return stopwatch.cpu_seconds();
}

double writing_seconds(const Result& result) {
  const TemporaryFolder folder;
  return cpu_seconds_of([&] { io::write_result({folder.path() / "truth.h5", false}, result); });
}

nlohmann::ordered_json curve_json(const std::vector<CurvePoint>& curve) {
  auto json = nlohmann::ordered_json::array();
  for (const CurvePoint& point : curve) {
    json.push_back({{"draws", point.draws},
                    {"warming_up", point.warming_up},
                    {"cpu_seconds", spread_json(point.cpu_seconds)},
                    {"mean_error", spread_json(point.mean_error)},
                    {"resolved", point.resolved}});
  }
  return json;
}

nlohmann::ordered_json to_beat_json(const std::vector<CurvePoint>& curve, double warm_up_seconds,
                                    const nlohmann::ordered_json& estimators) {
  auto json = nlohmann::ordered_json::object();
  for (const auto& entry : estimators.items()) {
    const auto& score = entry.value();
    if (score.contains("error")) continue;
    const auto time = time_to_beat(curve, warm_up_seconds, score["mean_error"], score["resolved"]);
    if (!time) continue;
    json[entry.key()] = {{"cpu_seconds", time->cpu_seconds},
                         {"kind", kTimeToBeatKinds.at(static_cast<std::size_t>(time->kind))}};
  }
  return json;
}

class Profiler {
 public:
  Profiler(const Case& profiled, const Result& truth, const samplers::Registry& samplers,
           int threads, const Monitor& monitor)
      : case_(profiled),
        network_(profiled.source.network),
        settings_(*profiled.profile),
        truth_(truth),
        samplers_(samplers),
        threads_(thread_count(threads)),
        monitor_(monitor) {}

  nlohmann::ordered_json profile(const Contenders& contenders) const {
    nlohmann::ordered_json json = case_json(case_.name, network_);
    json["machine"] = machine_json();
    json["repeats"] = settings_.repeats;
    json["threads"] = threads_;
    json["truth"] = truth_json(truth_);
    auto estimators = nlohmann::ordered_json::object();
    for (const std::string& name : case_.estimators) {
      estimators[name] = score_or_error([&] { return estimator_json(contenders.at(name)); });
    }
    json["status"] = case_status(estimators, case_.falls_short(truth_));
    json["estimators"] = estimators;
    json["solver"] = score_or_error([&] { return solver_json(); });
    const auto names = settings_.samplers.empty() ? samplers_.names() : settings_.samplers;
    for (const std::string& name : names) {
      json["samplers"][name] = score_or_error([&] { return sampler_json(name, estimators); });
    }
    return json;
  }

 private:
  void announce(const std::string& what, std::uint64_t repeat) const {
    if (monitor_.stop_requested()) throw Interrupted();
    monitor_.progress({"timing " + what,
                       fmt::format("repeat {} of {}", repeat + 1, settings_.repeats),
                       static_cast<double>(repeat) / static_cast<double>(settings_.repeats),
                       {}});
  }

  nlohmann::ordered_json estimator_json(const Contender& contender) const {
    nlohmann::ordered_json json;
    std::vector<double> wall_seconds;
    std::vector<double> cpu_seconds;
    for (std::uint64_t repeat = 0; repeat < settings_.repeats; ++repeat) {
      announce(contender.name, repeat);
      const Submission submission = contender.submit(network_, monitor_);
      if (repeat == 0) json = score_json(truth_, submission);
      wall_seconds.push_back(submission.result.wall_seconds);
      cpu_seconds.push_back(submission.result.cpu_seconds);
    }
    json["wall_seconds"] = spread_json(spread_of(wall_seconds));
    json["cpu_seconds"] = spread_json(spread_of(cpu_seconds));
    return json;
  }

  nlohmann::ordered_json solver_json() const {
    std::vector<double> residuals;
    for (const estimators::SolverStep& step : estimators::omega1_steps(network_.space)) {
      residuals.push_back(step.residual);
    }
    return {{"residuals", residuals}};
  }

  runs::SampleOptions next_run(const std::string& sampler, std::uint64_t repeat,
                               int threads) const {
    announce(fmt::format("{} on {} thread{}", sampler, threads, threads > 1 ? "s" : ""), repeat);
    runs::SampleOptions options;
    options.sampler = sampler;
    options.seed = RandomStream(case_.sampling.seed, repeat, Purpose::kProfile)();
    options.threads = threads;

    return options;
  }

  nlohmann::ordered_json sampler_json(const std::string& sampler,
                                      const nlohmann::ordered_json& estimators) const {
    std::vector<std::vector<RunPoint>> runs;
    std::map<std::string, std::vector<double>> phases;
    std::uint64_t peak_memory = 0;
    for (std::uint64_t repeat = 0; repeat < settings_.repeats; ++repeat) {
      const auto& read_again = case_.source.read_again;
      if (read_again) phases["reading"].push_back(cpu_seconds_of(read_again));
      forget_peak_memory();
      const TimedRun timed = scored_run(network_, truth_, settings_.seconds,
                                        next_run(sampler, repeat, threads_), samplers_, monitor_);
      peak_memory = std::max(peak_memory, peak_memory_bytes());
      const PhaseSeconds& seconds = timed.result.sampling->phases;
      phases["warm_up"].push_back(seconds.warm_up);
      phases["moves"].push_back(seconds.moves);
      phases["measuring"].push_back(seconds.measuring);
      phases["reducing"].push_back(seconds.reducing);
      phases["writing"].push_back(writing_seconds(timed.result));
      runs.push_back(timed.points);
    }
    const std::vector<CurvePoint> curve = curve_of(runs);
    nlohmann::ordered_json json{
        {"curve", curve_json(curve)},
        {"to_beat", to_beat_json(curve, spread_of(phases["warm_up"]).median, estimators)}};
    for (const char* phase : {"reading", "warm_up", "moves", "measuring", "reducing", "writing"}) {
      if (phases.contains(phase)) json["phases"][phase] = spread_json(spread_of(phases[phase]));
    }
    json["thread_scaling"] = scaling_json(sampler, runs, curve);
    json["peak_memory_bytes"] = peak_memory;
    return json;
  }

  /// The first draws of `runs` again, on 1, 2, 4, ... threads: the same seeds, so the same work.
  nlohmann::ordered_json scaling_json(const std::string& sampler,
                                      const std::vector<std::vector<RunPoint>>& runs,
                                      const std::vector<CurvePoint>& curve) const {
    auto json = nlohmann::ordered_json::array();
    if (curve.empty()) return json;
    std::size_t point = curve.size() - 1;
    while (point > 0 && curve[point].cpu_seconds.median > settings_.seconds / 2) --point;
    double on_one_thread = 0;
    for (int threads = 1;; threads = std::min(2 * threads, threads_)) {
      std::vector<double> seconds;
      seconds.reserve(runs.size());
      for (std::uint64_t repeat = 0; repeat < runs.size(); ++repeat) {
        seconds.push_back(threads == threads_
                              ? runs[repeat][point].wall_seconds
                              : seconds_for_draws(network_, curve[point].draws,
                                                  next_run(sampler, repeat, threads), samplers_,
                                                  monitor_));
      }
      const Spread spread = spread_of(seconds);
      if (threads == 1) on_one_thread = spread.median;
      json.push_back({{"threads", threads},
                      {"wall_seconds", spread_json(spread)},
                      {"speedup", on_one_thread / spread.median}});
      if (threads == threads_) return json;
    }
  }

  const Case& case_;
  const Network& network_;
  const ProfileSettings& settings_;
  const Result& truth_;
  const samplers::Registry& samplers_;
  int threads_;
  const Monitor& monitor_;
};

}  // namespace

nlohmann::ordered_json profile_case(const Case& profiled, const Result& truth,
                                    const Contenders& contenders,
                                    const samplers::Registry& samplers, int threads,
                                    const Monitor& monitor) {
  return Profiler(profiled, truth, samplers, threads, monitor).profile(contenders);
}

}  // namespace mgmoments::bench
