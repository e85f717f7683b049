#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "mgmoments/samplers/sampler.hpp"

namespace mgmoments::samplers {

/// How a chain gets from one list of edges to the next.
struct ListMove {
  std::function<void(std::vector<Edge>&, RandomStream&)> make;
  /// Whether parallel edges are listed one by one. Otherwise each pair is listed once.
  bool lists_each_edge = false;
};

/// For chains of multigraphs that are held as lists, and measured with controls.
std::unique_ptr<Plan> plan_listed(const Problem& problem, ListMove move, ExactDraw exact_draw = {});

/// Sums the weights of each pair, and sorts them as a Multigraph does.
void merge_repeats(std::vector<Edge>& edges, const Problem& problem);

}  // namespace mgmoments::samplers
