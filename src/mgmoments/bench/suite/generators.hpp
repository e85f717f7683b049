#pragma once

#include <cstdint>

#include "mgmoments/core/graph_space.hpp"

namespace mgmoments::bench {

/// Independent degrees from `min_degree` to `max_degree`, with P(d) proportional to d^-exponent:
/// uniform for an exponent of 0, and regular where the bounds meet.
struct DegreeLaw {
  std::size_t nodes = 0;
  Degree min_degree = 1;
  Degree max_degree = 1;
  double exponent = 0;
  std::size_t columns = 0;  ///< of a bipartite graph, whose rows are the `nodes`; 0 for as many
};

/// A draw from `law`, given that some graph of the model has those degrees. In-degrees and
/// column sums are a second draw, scaled to the total of the first. Throws InputError if
/// none does, or if such draws are too rare to find.
GraphSpace generate_degrees(const DegreeLaw& law, std::uint64_t seed, Model model = kMultigraphs);

}  // namespace mgmoments::bench
