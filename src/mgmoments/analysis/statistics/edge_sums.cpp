#include "mgmoments/analysis/statistics/edge_sums.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace mgmoments::analysis {
namespace {

/// The degrees as standard scores over the ends of edges. All are NaN if those have one degree.
std::vector<double> standard_scores(const std::vector<Degree>& degrees) {
  // Measured from one end's degree, so that equal degrees give a variance of exactly 0.
  const Degree origin = std::ranges::max(degrees);
  double ends = 0;
  double sum = 0;
  for (const Degree degree : degrees) {
    ends += static_cast<double>(degree);
    sum += static_cast<double>(degree * (degree - origin));
  }
  std::vector<double> scores;
  scores.reserve(degrees.size());
  double squares = 0;
  for (const Degree degree : degrees) {
    scores.push_back(static_cast<double>(degree - origin) - sum / ends);
    squares += static_cast<double>(degree) * scores.back() * scores.back();
  }
  const double sd =
      squares > 0 ? std::sqrt(squares / ends) : std::numeric_limits<double>::quiet_NaN();
  for (double& score : scores) score /= sd;
  return scores;
}

}  // namespace

GraphFunction degree_assortativity(const DegreeSequence& degrees) {
  return [sources = standard_scores(degrees.row_degrees()),
          targets = standard_scores(degrees.column_degrees()), first = degrees.first_column(),
          edges = static_cast<double>(degrees.edge_count())](const Multigraph& graph) {
    double sum = 0;
    for (const Edge& edge : graph.edges()) {
      sum += static_cast<double>(edge.weight) * sources[edge.source] * targets[edge.target - first];
    }
    return sum / edges;
  };
}

GraphFunction chi_squared(const DegreeSequence& degrees) {
  return [rows = degrees.row_degrees(), columns = degrees.column_degrees(),
          first = degrees.first_column(), edges = degrees.edge_count()](const Multigraph& graph) {
    const auto total = static_cast<double>(edges);
    // An empty cell adds what is expected of it. In whole numbers, that sum loses no digits.
    __int128_t empty_cells = static_cast<__int128_t>(edges) * edges;
    double sum = 0;
    for (const Edge& edge : graph.edges()) {
      const Degree margins = rows[edge.source] * columns[edge.target - first];
      const double excess = static_cast<double>(edge.weight) * total - static_cast<double>(margins);
      sum += excess * excess / static_cast<double>(margins);
      empty_cells -= margins;
    }
    return (sum + static_cast<double>(empty_cells)) / total;
  };
}

double reciprocity(const Multigraph& graph) {
  const std::vector<Edge>& edges = graph.edges();
  // As the sources ascend, each node's edges are looked up in the order in which they lie.
  std::vector<std::size_t> next(graph.node_count(), edges.size());
  for (std::size_t at = edges.size(); at-- > 0;) next[edges[at].source] = at;
  Degree all = 0;
  Degree paired = 0;
  for (const Edge& edge : edges) {
    all += edge.source == edge.target ? 0 : edge.weight;
    if (edge.source >= edge.target) continue;
    for (std::size_t& at = next[edge.target];
         at < edges.size() && edges[at].source == edge.target && edges[at].target <= edge.source;
         ++at) {
      if (edges[at].target == edge.source) paired += 2 * std::min(edge.weight, edges[at].weight);
    }
  }
  return static_cast<double>(paired) / static_cast<double>(all);
}

double largest_weight(const Multigraph& graph) {
  Degree largest = 0;
  for (const Edge& edge : graph.edges()) largest = std::max(largest, edge.weight);
  return static_cast<double>(largest);
}

double loop_count(const Multigraph& graph) {
  Degree loops = 0;
  for (const Edge& edge : graph.edges()) loops += edge.source == edge.target ? edge.weight : 0;
  return static_cast<double>(loops);
}

}  // namespace mgmoments::analysis
