#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/bench/output/results_json.hpp"
#include "mgmoments/cli/commands.hpp"
#include "mgmoments/core/error.hpp"

namespace mgmoments::cli {

/// An option that takes NAME=PATH, and may be repeated.
inline void add_named_paths_option(
    CLI::App& command, const std::string& flag, const std::string& help,
    const std::function<void(const std::string& name, const std::string& path)>& take) {
  const auto split = [flag, take](const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      const std::size_t sign = word.find('=');
      if (sign == std::string::npos || sign == 0 || sign + 1 == word.size()) {
        throw InputError("{} takes NAME=PATH, not '{}'", flag, word);
      }
      take(word.substr(0, sign), word.substr(sign + 1));
    }
  };
  command.add_option_function<std::vector<std::string>>(flag, split, help)
      ->type_name("NAME=PATH")
      ->allow_extra_args(false);
}

inline void add_estimators_option(CLI::App& command,
                                  std::optional<std::vector<std::string>>& names) {
  command
      .add_option_function<std::vector<std::string>>(
          "--estimators", [&names](const std::vector<std::string>& given) { names = given; },
          "The built-in estimators to score (default: all)")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
}

inline ExitStatus exit_status_of(bench::Status status) {
  if (status == bench::Status::kDone) return ExitStatus::kDone;
  return status == bench::Status::kFailed ? ExitStatus::kFailed : ExitStatus::kStoppedShort;
}

}  // namespace mgmoments::cli
