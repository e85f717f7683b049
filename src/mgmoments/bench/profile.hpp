#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/bench/methods.hpp"
#include "mgmoments/bench/profile/settings.hpp"
#include "mgmoments/bench/results.hpp"
#include "mgmoments/core/monitor.hpp"
#include "mgmoments/runs/sample.hpp"

namespace mgmoments::bench {

struct ProfileOptions {
  ProfileSettings settings;
  std::optional<std::vector<std::string>> estimators;  ///< by default, all in the Methods
  runs::SampleOptions truth;  ///< its seed and threads also serve the timed runs
  std::optional<std::filesystem::path> truth_file;  ///< in place of sampling one
  std::function<void()> read_again;                 ///< timed as the phase "reading"
  std::optional<std::filesystem::path> folder;      ///< to write as run_suite() does
  bool force = false;
};

/// Solver against samplers on one network: error against time, and where the time goes.
Profile measure_profile(const Network& network, const ProfileOptions& options,
                        const Methods& methods, const Monitor& monitor = {});

/// The same as `profile --json` prints it.
nlohmann::ordered_json profile(const Network& network, const ProfileOptions& options,
                               const Methods& methods, const Monitor& monitor = {});

}  // namespace mgmoments::bench
