#include "mgmoments/bench/profile/profile_case.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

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

double cpu_seconds_of(const std::function<void()>& work) {
  const Stopwatch stopwatch;
  work();
  return stopwatch.cpu_seconds();
}

double writing_seconds(const Result& result) {
  const TemporaryFolder folder;
  return cpu_seconds_of([&] { io::write_result({folder.path() / "truth.h5", false}, result); });
}

Named<TimeToBeat> times_to_beat(const std::vector<CurvePoint>& curve, double warm_up_seconds,
                                const Named<Outcome<RepeatedScore>>& estimators) {
  Named<TimeToBeat> times;
  for (const auto& [name, outcome] : estimators) {
    const auto* scored = std::get_if<RepeatedScore>(&outcome);
    if (scored == nullptr) continue;
    const Measure& mean = scored->omega.errors.mean;
    const double error = std::isfinite(mean.shown()) ? mean.shown() : mean.value;
    if (const auto time = time_to_beat(curve, warm_up_seconds, error, mean.resolved)) {
      times.emplace_back(name, *time);
    }
  }
  return times;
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

  Profile profile(const Contenders& contenders) const {
    Profile found{.heading = heading_of(case_.name, network_),
                  .machine = this_machine(),
                  .repeats = settings_.repeats,
                  .threads = static_cast<std::uint64_t>(threads_),
                  .truth = summary_of(truth_)};
    for (const std::string& name : case_.estimators) {
      const auto measure = [&] { return time_estimator(contenders.at(name)); };
      found.estimators.emplace_back(name, outcome_of<RepeatedScore>(measure));
    }
    found.heading.status = case_status(found.estimators, case_.falls_short(truth_));
    found.solver = outcome_of<SolverProfile>([&] { return solver_steps(); });
    for (const std::string& name : samplers_to_time(settings_, network_.space.model(), samplers_)) {
      const auto measure = [&] { return time_sampler(name, found.estimators); };
      found.samplers.emplace_back(name, outcome_of<SamplerProfile>(measure));
    }
    return found;
  }

 private:
  void announce(const std::string& what, std::uint64_t repeat) const {
    if (monitor_.stop_requested()) throw Interrupted();
    monitor_.progress({"timing " + what,
                       fmt::format("repeat {} of {}", repeat + 1, settings_.repeats),
                       static_cast<double>(repeat) / static_cast<double>(settings_.repeats),
                       {}});
  }

  Outcome<RepeatedScore> time_estimator(const Contender& contender) const {
    Score first;
    std::vector<double> wall_seconds;
    std::vector<double> cpu_seconds;
    for (std::uint64_t repeat = 0; repeat < settings_.repeats; ++repeat) {
      announce(contender.name, repeat);
      const Submission submission = contender.submit(network_, monitor_);
      if (repeat == 0) {
        const Outcome<Score> outcome = score(truth_, submission);
        if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;
        first = std::get<Score>(outcome);
      }
      wall_seconds.push_back(submission.result.wall_seconds);
      cpu_seconds.push_back(submission.result.cpu_seconds);
    }
    return RepeatedScore{
        first.omega,   first.chi,  first.sigma, spread_of(wall_seconds), spread_of(cpu_seconds),
        first.by_node, first.notes};
  }

  SolverProfile solver_steps() const {
    std::vector<double> residuals;
    for (const estimators::SolverStep& step : estimators::omega1_steps(network_.space)) {
      residuals.push_back(step.residual);
    }
    return {residuals};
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

  SamplerProfile time_sampler(const std::string& sampler,
                              const Named<Outcome<RepeatedScore>>& estimators) const {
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
    SamplerProfile found{.curve = curve_of(runs), .peak_memory_bytes = peak_memory};
    found.to_beat = times_to_beat(found.curve, spread_of(phases["warm_up"]).median, estimators);
    for (const char* phase : {"reading", "warm_up", "moves", "measuring", "reducing", "writing"}) {
      if (phases.contains(phase)) found.phases.emplace_back(phase, spread_of(phases[phase]));
    }
    found.thread_scaling = thread_scaling(sampler, runs, found.curve);
    return found;
  }

  /// The first draws of `runs` again, on 1, 2, 4, ... threads: the same seeds, so the same work.
  std::vector<ThreadTiming> thread_scaling(const std::string& sampler,
                                           const std::vector<std::vector<RunPoint>>& runs,
                                           const std::vector<CurvePoint>& curve) const {
    std::vector<ThreadTiming> timings;
    if (curve.empty()) return timings;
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
      timings.push_back(
          {static_cast<std::uint64_t>(threads), spread, on_one_thread / spread.median});
      if (threads == threads_) return timings;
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

std::vector<std::string> samplers_to_time(const ProfileSettings& settings, const Model& model,
                                          const samplers::Registry& samplers) {
  const auto asked = settings.samplers.empty() ? samplers.names() : settings.samplers;
  std::vector<std::string> names = asked;
  std::erase_if(names, [&](const std::string& name) { return !samplers.at(name).supports(model); });
  if (names.empty()) {
    throw InputError("no sampler among {} is for the {}", fmt::join(asked, ", "), model.words());
  }
  return names;
}

Profile profile_case(const Case& profiled, const Result& truth, const Contenders& contenders,
                     const samplers::Registry& samplers, int threads, const Monitor& monitor) {
  return Profiler(profiled, truth, samplers, threads, monitor).profile(contenders);
}

}  // namespace mgmoments::bench
