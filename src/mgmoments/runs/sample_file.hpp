#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/runs/sample.hpp"

namespace mgmoments::runs {

struct FileOptions {
  /// Carry on from the file if there is one. A file that already meets the options is left alone.
  bool resume = false;
  /// Replace an existing file. With `resume`, only one that cannot be carried on.
  bool force = false;
  /// Wall seconds between checkpoints. By default 30, or more where they would take 5% of the time.
  std::optional<double> checkpoint_seconds = std::nullopt;
  /// Called if the file is finished already, and nothing is sampled.
  std::function<void()> on_reuse = {};
  /// Throw StoppedCold instead of saving a warm-up that would take longer to save than it is worth.
  bool may_skip_warm_up = false;
};

/// The run stopped early in its warm-up. Any file is left as it was.
class StoppedCold : public std::runtime_error {
 public:
  explicit StoppedCold(std::string method)
      : std::runtime_error(
            "stopped in warm-up, before any draw: nothing is saved, since that would take a good "
            "part of the time spent so far"),
        sampler(std::move(method)) {}

  std::string sampler;
};

/// The file to resume is sound, but is not this run: another model, degrees, seed, sampler, chains
/// or stream version, an estimate, or a copy without /state that falls short.
class OtherRunError : public InputError {
 public:
  using InputError::InputError;
};

/// Throws what sample_to_file() would about the file at `path`, if there is one, on resuming.
void check_resumable(const Network& network, const SampleOptions& options,
                     const std::filesystem::path& path, const samplers::Registry& samplers);

/// sample(), saved to `path` with checkpoints on the way. After any interruption, resuming ends
/// with the bits of a run never interrupted. A stop or the time limit saves and returns what was
/// reached, marked as not converged. Notes say when a file is reused or resumed.
/// Only rank 0 calls this, while the others are in serve_runs().
Result sample_to_file(const Network& network, const SampleOptions& options,
                      const std::filesystem::path& path, const FileOptions& file_options,
                      const samplers::Registry& samplers, const Monitor& monitor = {});

}  // namespace mgmoments::runs
