#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mgmoments/analysis/vignette.hpp"
#include "mgmoments/bench/profile/settings.hpp"
#include "mgmoments/bench/results.hpp"
#include "mgmoments/bench/scoring/contender.hpp"
#include "mgmoments/runs/sample.hpp"

namespace mgmoments::bench {

/// A network, and where it came from.
struct CaseSource {
  Network network;
  std::function<void()> read_again = {};  ///< for a profile to time; empty where it cannot be
  std::optional<std::filesystem::path> truth_file = {};  ///< scored against, with no sampling
  std::optional<analysis::Partition> planted = {};
};

/// One ground truth, with all that is measured against it.
struct Case {
  std::string name;
  CaseSource source;
  runs::SampleOptions sampling;
  std::vector<std::string> estimators;
  std::optional<ProfileSettings> profile = {};
  std::optional<analysis::VignetteOptions> vignette = {};
  Sweep sweep = {};        ///< without parameters, it is no part of one
  bool may_count = false;  ///< whether an exact count, where that is cheap, is its truth
  bool resolves = false;   ///< whether sampling goes on until the estimators' errors are resolved

  /// Whether its sampling ended before reaching what was asked.
  bool falls_short(const Result& truth) const {
    return truth.sampling && !source.truth_file && !runs::meets(truth, sampling);
  }
};

/// Cases that have passed every check, with their networks read.
struct Suite {
  std::string name;
  std::string title;
  Contenders contenders;  ///< those of the Methods, and the suite's external commands
  std::vector<Case> cases;
  std::vector<std::string> all_names = {};  ///< of the file's cases, in order, with those left out
};

/// Changes to a suite as it is read.
struct SuiteSelection {
  std::vector<std::string> cases;  ///< only these, by their own name or their sweep's
  std::map<std::string, std::filesystem::path> inputs;  ///< the "input" of the cases so named
};

/// Reads the file of docs/suites.md and every network that it names. Throws InputError, naming the
/// file and the line, for anything that would keep a case from starting. `methods` must outlive it.
Suite read_suite(const std::filesystem::path& file, const SuiteSelection& selection,
                 const Methods& methods, const Monitor& monitor = {});

/// The same from an object that has a file's keys. It stands for `file`, which gives the suite its
/// name and its folder, and need not exist.
Suite suite_of_keys(const nlohmann::ordered_json& keys, const std::filesystem::path& file,
                    const SuiteSelection& selection, const Methods& methods,
                    const Monitor& monitor = {});

}  // namespace mgmoments::bench
