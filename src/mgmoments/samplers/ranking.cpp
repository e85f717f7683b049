#include "mgmoments/samplers/ranking.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "mgmoments/samplers/partition.hpp"

namespace mgmoments::samplers {
namespace {

constexpr std::size_t kIsolated = std::numeric_limits<std::size_t>::max();

std::vector<Degree> evened_out(std::vector<Degree> degrees) {
  constexpr std::ptrdiff_t kExactHubs = 64;
  std::ranges::sort(degrees);
  const auto hubs = degrees.end() - std::min(kExactHubs, std::ssize(degrees));
  for (auto first = degrees.begin(); first != hubs;) {
    const auto end = std::upper_bound(first, hubs, *first + *first / 32);
    for (Degree left = std::reduce(first, end); first != end; ++first) {
      *first = left / (end - first);
      left -= *first;
    }
  }
  return degrees;
}

}  // namespace

Ranking rank_by_degree(const GraphSpace& space) {
  const Model& model = space.model();
  const std::vector<Degree> rows = space.row_degrees();
  const std::vector<Degree> columns = space.column_degrees();
  std::vector<NodeId> nodes;
  std::vector<Degree> sorted_rows;
  std::vector<Degree> sorted_columns;
  if (model.is_table()) {
    const auto add_side = [&](const std::vector<Degree>& degrees, std::size_t first, auto& sorted) {
      for (const NodeId place : ascending_order(degrees)) {
        if (degrees[place] == 0) continue;
        nodes.push_back(static_cast<NodeId>(first + place));
        sorted.push_back(degrees[place]);
      }
    };
    add_side(rows, 0, sorted_rows);
    add_side(columns, space.first_column(), sorted_columns);
    return {{std::move(sorted_rows), sorted_columns, {Shape::kBipartite, model.law}},
            std::move(nodes)};
  }
  std::vector<Degree> classes(space.node_count());
  for (std::size_t node = 0; node < classes.size(); ++node) {
    classes[node] = static_cast<Degree>(space.class_of(node));
  }
  for (const NodeId node : ascending_order(classes)) {
    if (space.degrees()[node] == 0) continue;
    nodes.push_back(node);
    sorted_rows.push_back(rows[node]);
    sorted_columns.push_back(columns[node]);
  }
  return {{std::move(sorted_rows), sorted_columns, model}, std::move(nodes)};
}

CellMap::CellMap(const GraphSpace& input, const GraphSpace& sorted_degrees) : input_(input) {
  std::map<std::pair<Degree, Degree>, std::size_t> by_degrees;
  for (const DegreeClass& nodes : sorted_degrees.classes()) {
    by_degrees.emplace(std::pair(nodes.out_degree(), nodes.in_degree), by_degrees.size());
  }
  const auto find = [&](Degree out_degree, Degree in_degree) {
    return out_degree + in_degree > 0 ? by_degrees.at({out_degree, in_degree}) : kIsolated;
  };
  const bool is_split = input.model().is_table();
  for (const DegreeClass& nodes : input.classes()) {
    as_source_.push_back(find(nodes.out_degree(), is_split ? 0 : nodes.in_degree));
    as_target_.push_back(find(is_split ? 0 : nodes.out_degree(), nodes.in_degree));
  }
  as_source_.push_back(sorted_degrees.pairs().loop_row());
}

ClassMatrix CellMap::to_input(ClassMatrix matrix, double value) const {
  if (matrix.layout() == input_.pairs().layout()) return matrix;
  return input_.pairs().tabulate([&](std::size_t a, std::size_t b) {
    const bool is_isolated = as_source_[a] == kIsolated || as_target_[b] == kIsolated;
    return is_isolated ? value : matrix(as_source_[a], as_target_[b]);
  });
}

std::array<std::size_t, 2> CellMap::input_classes(std::size_t a, std::size_t b) const {
  return {static_cast<std::size_t>(std::ranges::find(as_source_, a) - as_source_.begin()),
          static_cast<std::size_t>(std::ranges::find(as_target_, b) - as_target_.begin())};
}

GraphSpace bin_degrees(const GraphSpace& sorted_degrees) {
  const Model& model = sorted_degrees.model();
  if (model.is_undirected()) return GraphSpace(evened_out(sorted_degrees.degrees()), model);
  return {evened_out(sorted_degrees.row_degrees()),
          evened_out(sorted_degrees.column_degrees()),
          {Shape::kBipartite, model.law}};
}

}  // namespace mgmoments::samplers
