#include "mgmoments/samplers/simple/simple_block.hpp"

namespace mgmoments::samplers {

std::vector<NodeId> lasting_triangles(const Problem& problem) {
  const GraphSpace& space = problem.space;
  std::vector<NodeId> firsts;
  for (std::size_t a = 0; space.model().is_directed() && a < space.class_count(); ++a) {
    bool lasts = space.classes()[a].size == 3 && !space.is_fixed(a, a);
    for (std::size_t b = 0; lasts && b < space.class_count(); ++b) {
      lasts = a == b || (space.is_fixed(a, b) && space.is_fixed(b, a));
    }
    if (lasts) firsts.push_back(problem.classes.first(a));
  }
  return firsts;
}

}  // namespace mgmoments::samplers
