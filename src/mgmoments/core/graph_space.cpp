#include "mgmoments/core/graph_space.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/forced/forced_entries.hpp"

namespace mgmoments {
namespace {

void require_multigraph(const DegreeSequence& degrees) {
  const Model& model = degrees.model();
  Degree targets = 0;
  for (const DegreeClass& nodes : degrees.classes()) {
    targets += nodes.in_degree * static_cast<Degree>(nodes.size);
  }
  const Degree sources = degrees.degree_sum() - targets;
  if (model.is_undirected() && sources % 2 != 0) {
    throw InputError("the degree sum, {}, is odd, so no graph has these degrees", sources);
  }
  if (!model.is_undirected() && sources != targets) {
    throw InputError("the {} sum to {} and the {} to {}, so no graph has these degrees",
                     model.is_directed() ? "out-degrees" : "rows", sources,
                     model.is_directed() ? "in-degrees" : "columns", targets);
  }
  if (model.has_loops() || degrees.max_degree() <= degrees.edge_count()) return;
  if (model.is_directed()) {
    throw InputError(
        "a node's out-degree and in-degree sum to {}, above the {} edges, which would need "
        "self-loops",
        degrees.max_degree(), degrees.edge_count());
  }
  throw InputError("degree {} is above half the degree sum, {}, which would need self-loops",
                   degrees.max_degree(), degrees.degree_sum());
}

}  // namespace

GraphSpace::GraphSpace(std::vector<Degree> degrees, Model model)
    : DegreeSequence(std::move(degrees), model) {
  examine();
}

GraphSpace::GraphSpace(std::vector<Degree> row_degrees, const std::vector<Degree>& column_degrees,
                       Model model)
    : DegreeSequence(std::move(row_degrees), column_degrees, model) {
  examine();
}

void GraphSpace::examine() {
  require_multigraph(*this);
  if (model().is_simple()) {
    forced_ = model().is_undirected() ? undirected_forced_entries(*this)
                                      : two_sided_forced_entries(*this);
  }
  std::vector<std::size_t> order(class_count());
  std::iota(order.begin(), order.end(), 0);
  largest_classes_.resize(std::min<std::size_t>(3, class_count()));
  const auto degree_of = [&](std::size_t a) { return classes()[a].degree; };
  std::ranges::partial_sort_copy(order, largest_classes_, std::greater(), degree_of, degree_of);

  has_single_graph_ = true;
  for (std::size_t a = pairs().layout().side; has_single_graph_ && a-- > 0;) {
    pairs().for_each_in_row(a, [&](std::size_t, std::size_t b) {
      has_single_graph_ = has_single_graph_ && is_fixed(a, b);
    });
  }
}

Degree GraphSpace::largest_other_degree(std::size_t a, std::size_t b) const {
  for (const std::size_t other : largest_classes_) {
    const DegreeClass& nodes = classes()[other];
    if (nodes.size > std::size_t{other == a} + std::size_t{other == b}) return nodes.degree;
  }
  return 0;
}

Degree GraphSpace::least_weight(std::size_t a, std::size_t b) const {
  if (forced_) return forced_->is_always_joined(a, b) ? 1 : 0;
  const Degree edges = edge_count();
  if (std::max(a, b) == pairs().loop_row()) {
    return std::max<Degree>(0, classes()[std::min(a, b)].degree - edges);
  }
  const DegreeClass& source = classes()[a];
  const DegreeClass& target = classes()[b];
  // The edges that miss both nodes number m - d_i - d_j + W_ij.
  Degree ends = source.degree + target.degree;
  if (model().is_undirected()) {
    // Loops take all but an odd end, which needs a partner.
    if (model().has_loops()) return ends == degree_sum() ? source.degree % 2 : 0;
  } else {
    // Without loops, the edges into the source or out of the target are among those.
    ends = source.out_degree() + target.in_degree +
           (model().is_table() ? 0 : std::max(source.in_degree, target.out_degree()));
  }
  return std::max<Degree>(0, ends - edges);
}

Degree GraphSpace::most_weight(std::size_t a, std::size_t b) const {
  if (forced_) return forced_->is_never_joined(a, b) ? 0 : 1;
  if (std::max(a, b) == pairs().loop_row()) return classes()[std::min(a, b)].degree / 2;
  const DegreeClass& target = classes()[b];
  const Degree ends = std::min(classes()[a].out_degree(),
                               model().is_undirected() ? target.degree : target.in_degree);
  if (model().has_loops() || model().is_bipartite()) return ends;
  return std::min(ends, edge_count() - largest_other_degree(a, b));
}

}  // namespace mgmoments
