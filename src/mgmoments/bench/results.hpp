#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "mgmoments/bench/profile/curve.hpp"
#include "mgmoments/bench/scoring/errors.hpp"
#include "mgmoments/core/result.hpp"

/// What a benchmark measures. docs/suites.md describes each field, and output/results_json.hpp
/// reads and writes them. A figure that is unknown is NaN.
namespace mgmoments::bench {

enum class Status { kDone, kUnconverged, kFailed, kNotRun };

/// In the order they were measured.
template <typename Value>
using Named = std::vector<std::pair<std::string, Value>>;

struct Failure {
  std::string error;
  bool skipped = false;  ///< the method is unfit for this input, which is no fault
};

template <typename Value>
using Outcome = std::variant<Value, Failure>;

struct MomentScore {
  Errors errors;
  /// What should resolve a mean error that is not: one or the other.
  std::optional<double> resolving_accuracy = {};
  std::optional<std::uint64_t> resolving_draws = {};
};

/// One estimator against a truth. A time is a number, or a Spread over repeats.
template <typename Time>
struct TimedScore {
  MomentScore omega;
  std::optional<MomentScore> chi = {};
  std::optional<MomentScore> sigma = {};
  Time wall_seconds = {};
  Time cpu_seconds = {};
  bool by_node = false;
  std::vector<std::string> notes = {};
  std::optional<std::string> file = {};
};

using Score = TimedScore<double>;
using RepeatedScore = TimedScore<Spread>;

/// What a case asked of its truth: a number of draws, or else an accuracy.
struct Request {
  Accuracy accuracy;
  std::optional<std::uint64_t> draws = {};
  bool resolve = false;  ///< and then more, until the estimators' errors are resolved
};

struct TruthSummary {
  std::string sampler;
  double mean_se = 0;
  double max_se = 0;
  double noise_floor = 0;
  double wall_seconds = 0;
  double cpu_seconds = 0;
  bool converged = true;
  std::optional<std::uint64_t> chains = {};  ///< these three are a sampled truth's
  std::optional<std::uint64_t> draws = {};
  std::optional<double> max_rhat = {};
  std::vector<std::string> notes = {};
  std::optional<std::string> file = {};  ///< these three are a folder's
  std::optional<bool> reused = {};
  std::optional<Request> asked = {};
};

struct CaseOrigin {
  std::string name;
  std::string reading;
  std::string credit;
};

/// A case's name, its network, and how far it got.
struct CaseHeading {
  std::string name;
  Status status = Status::kNotRun;
  Model model = {};
  std::uint64_t nodes = 0;
  std::uint64_t edges = 0;
  std::uint64_t classes = 0;
  std::uint64_t max_degree = 0;
  double density = 0;
  CaseOrigin source = {};
  std::optional<std::uint64_t> rows = {};  ///< these two are a bipartite network's
  std::optional<std::uint64_t> columns = {};
};

/// Where times were taken.
struct Machine {
  std::string cpu;
  std::uint64_t cores = 0;
  std::uint64_t memory_bytes = 0;
  std::string system;
};

struct SolverProfile {
  std::vector<double> residuals;
};

struct ThreadTiming {
  std::uint64_t threads = 0;
  Spread wall_seconds;
  double speedup = 0;
};

struct SamplerProfile {
  std::vector<CurvePoint> curve;
  Named<TimeToBeat> to_beat = {};
  Named<Spread> phases = {};
  std::vector<ThreadTiming> thread_scaling = {};
  std::uint64_t peak_memory_bytes = 0;
};

struct Profile {
  CaseHeading heading;
  Machine machine;
  std::uint64_t repeats = 0;
  std::uint64_t threads = 0;
  TruthSummary truth;
  Named<Outcome<RepeatedScore>> estimators = {};
  Outcome<SolverProfile> solver = {};
  Named<Outcome<SamplerProfile>> samplers = {};
};

using Scalar = std::variant<std::int64_t, double, bool, std::string>;

/// As a user would type it on the command line.
std::string scalar_text(const Scalar& scalar);

struct Sweep {
  std::string group;  ///< the name of the [[case]] that it came from
  Named<Scalar> parameters;
};

/// A file's name without its extension, or without both of "x.csv.gz".
std::string plain_stem(const std::filesystem::path& path);

/// The group's name, and then each parameter: "zipf-nodes-20".
std::string case_name(const Sweep& sweep);

/// Filled as the case runs, so that a failure keeps what came before it.
struct CaseResult {
  CaseHeading heading;
  std::optional<Sweep> sweep = {};
  std::optional<TruthSummary> truth = {};
  Named<Outcome<Score>> estimators = {};
  std::optional<std::map<Degree, std::uint64_t>> weights = {};  ///< observed pairs, by weight
  std::optional<std::string> vignette = {};                     ///< its file
  std::optional<Profile> profile = {};
  std::optional<std::string> error = {};
};

struct SuiteResult {
  std::string suite;
  std::string title;
  Status status = Status::kDone;
  std::string program_version;
  Machine machine;
  std::vector<CaseResult> cases;

  Status status_of_cases() const;
};

}  // namespace mgmoments::bench
