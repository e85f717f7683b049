#include "mgmoments/samplers/sparse/stub_layout.hpp"

#include <algorithm>

namespace mgmoments::samplers {
namespace {

/// For each class. A core node can have no more edges to the fringe than the fringe has stubs.
std::vector<Degree> row_sizes(const Problem& problem, std::size_t core_class) {
  std::vector<Degree> sizes;
  Degree fringe = 0;
  for (const auto& [degree, nodes] : problem.space.classes()) {
    if (sizes.size() < core_class) fringe += degree * static_cast<Degree>(nodes);
    sizes.push_back(std::min(degree, fringe));
  }
  return sizes;
}

}  // namespace

double StubLayout::stubs_needed(const Problem& problem, std::size_t core_class) {
  const std::vector<Degree> sizes = row_sizes(problem, core_class);
  double stubs = 0;
  for (std::size_t a = 0; a < sizes.size(); ++a) {
    stubs += static_cast<double>(sizes[a]) * static_cast<double>(problem.space.classes()[a].size);
  }
  return stubs;
}

StubLayout::StubLayout(const Problem& problem, std::size_t core_class)
    : first_core_node_(problem.classes.first(core_class)) {
  const std::vector<Degree> sizes = row_sizes(problem, core_class);
  Stub next = 0;
  for (std::size_t a = 0; a < sizes.size(); ++a) {
    const auto size = static_cast<std::uint32_t>(sizes[a]);
    classes_.push_back({next, size, problem.classes.first(a)});
    for (NodeId node = problem.classes.first(a); node < problem.classes.end(a); ++node) {
      if (a >= core_class) core_rows_.push_back({next, size, node});
      next += size;
    }
    if (a < core_class) fringe_stubs_ = next;
    class_near_.resize((next + kStubsPerHint - 1) / kStubsPerHint, static_cast<std::uint16_t>(a));
  }
  classes_.push_back({next, 0, problem.node_count()});
}

}  // namespace mgmoments::samplers
