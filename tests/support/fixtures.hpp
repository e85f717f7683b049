#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/moments.hpp"
#include "mgmoments/core/temporary_folder.hpp"

namespace mgmoments::test {

std::filesystem::path source_path(std::string_view relative);

/// The names under data/degrees/, and one of those sequences.
std::vector<std::string> real_sequence_names();
GraphSpace real_sequence(std::string_view name, Model model = kMultigraphs);

/// One of the plain files in data/margins/, in its own shape.
GraphSpace real_margins(std::string_view name, Law law, Loops loops = Loops::kDrop);

/// Such as "directed_simple_loops", for the name of a test.
std::string name_of(const Model& model);

/// Moments found by counting.
struct ExactCase {
  GraphSpace space;
  double graphs = 0;
  Moments moments;
};
/// The model's cases in tests/data/exact.json and models.json that have a graph.
std::vector<ExactCase> exact_cases(Model model = kMultigraphs);

/// tests/data/high-school-subset.tsv, from a separate sampler. It has no error for sigma.
struct ReferenceMoments {
  Moments moments;
  Moments standard_errors;
};
ReferenceMoments high_school_reference();
/// tests/data/NAME.tsv, likewise, for polblogs or some of data/margins/. It has omega alone.
ReferenceMoments omega_reference(std::string_view name, const GraphSpace& space);

struct ScratchFolder : TemporaryFolder {
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;
};

}  // namespace mgmoments::test
