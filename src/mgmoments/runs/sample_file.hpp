#pragma once

#include <filesystem>

#include "mgmoments/core/error.hpp"
#include "mgmoments/runs/sample.hpp"

namespace mgmoments::runs {

struct FileOptions {
  /// Carry on from the file if there is one. A file that already meets the options is left alone.
  bool resume = false;
  /// Replace an existing file. With `resume`, only one that cannot be carried on.
  bool force = false;
  /// Wall seconds between checkpoints; more where writing them would slow the run.
  double checkpoint_seconds = 30;
};

/// The file to resume is sound, but is not this run: other degrees, seed, sampler, chains or
/// stream version, an estimate, or a copy without /state that falls short.
class OtherRunError : public InputError {
 public:
  using InputError::InputError;
};

/// sample(), saved to `path` with checkpoints on the way. After any interruption, resuming ends
/// with the bits of a run never interrupted. A stop or the time limit saves and returns what was
/// reached, marked as not converged. Notes say when a file is reused or resumed.
Result sample_to_file(const Network& network, const SampleOptions& options,
                      const std::filesystem::path& path, const FileOptions& file_options,
                      const samplers::Registry& samplers, const Monitor& monitor = {});

}  // namespace mgmoments::runs
