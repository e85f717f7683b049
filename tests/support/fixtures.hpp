#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/moments.hpp"

namespace mgmoments::test {

std::filesystem::path source_path(std::string_view relative);

/// The names under data/degrees/, and one of those sequences.
std::vector<std::string> real_sequence_names();
GraphSpace real_sequence(std::string_view name);

/// A case of tests/data/exact.json: moments found by counting.
struct ExactCase {
  GraphSpace space;
  double graphs = 0;
  Moments moments;
};
std::vector<ExactCase> exact_cases();

/// tests/data/high-school-subset.tsv, from a separate sampler. It has no error for sigma.
struct ReferenceMoments {
  Moments moments;
  Moments standard_errors;
};
ReferenceMoments high_school_reference();

/// A new, empty folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace mgmoments::test
