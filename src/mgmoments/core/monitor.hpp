#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace mgmoments {

struct Progress {
  std::string stage;               ///< such as "warm-up" or "sampling"
  std::string detail;              ///< such as the accuracy reached so far
  std::optional<double> fraction;  ///< of the stage, where it can be foreseen
  std::optional<double> seconds_left;
};

/// How long work talks to whoever started it. Only the calling thread invokes these.
struct Monitor {
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  std::function<void(std::string_view)> note = [](std::string_view) {};
  std::function<bool()> stop_requested = [] { return false; };
};

}  // namespace mgmoments
