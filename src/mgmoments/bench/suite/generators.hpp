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
};

/// A draw from `law`, given that some graph of the model has those degrees. Throws InputError if
/// none does, or if such draws are too rare to find.
GraphSpace generate_degrees(const DegreeLaw& law, std::uint64_t seed, Model model = kMultigraphs);

}  // namespace mgmoments::bench
