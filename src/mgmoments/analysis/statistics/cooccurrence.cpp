#include "mgmoments/analysis/statistics/cooccurrence.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mgmoments/analysis/statistics/bit_rows.hpp"

namespace mgmoments::analysis {
namespace {

/// In the time that a step along a list takes: a pair of rows of bits for each word, and an edge
/// for being listed.
constexpr double kWordCost = 0.15;
constexpr double kListedEdgeCost = 10;

double pairs_among(std::size_t count) {
  return static_cast<double>(count) * (static_cast<double>(count) - 1) / 2;
}

/// The paths of two edges through some nodes.
std::uint64_t paths_through(std::span<const Degree> fills) {
  std::uint64_t paths = 0;
  for (const Degree fill : fills) paths += static_cast<std::uint64_t>(fill * (fill - 1) / 2);
  return paths;
}

template <typename Nodes>
void sort_by_fill(Nodes& nodes, std::span<const Degree> fill) {
  std::ranges::sort(nodes, {}, [&](NodeId node) { return std::pair(fill[node], node); });
}

/// A list for each node, with room for its neighbours.
class NeighbourLists {
 public:
  NeighbourLists(std::span<const Degree> fill, std::size_t edges)
      : ranges_(fill.size(), boost::container::default_init),
        nodes_(2 * edges, boost::container::default_init) {
    NodeId* next = nodes_.data();
    for (std::size_t node = 0; node < fill.size(); next += fill[node++]) {
      ranges_[node] = {next, next};
    }
  }
  NeighbourLists(std::span<const Degree> fill, const Multigraph& graph)
      : NeighbourLists(fill, graph.edges().size()) {
    for (const Edge& edge : graph.edges()) {
      add(edge.source, edge.target);
      add(edge.target, edge.source);
    }
  }
  NeighbourLists(const NeighbourLists&) = delete;
  NeighbourLists& operator=(const NeighbourLists&) = delete;

  void add(NodeId node, NodeId neighbour) { *ranges_[node].end++ = neighbour; }
  std::span<const NodeId> operator[](NodeId node) const {
    return {ranges_[node].begin, ranges_[node].end};
  }

 private:
  struct Range {
    NodeId* begin;
    NodeId* end;
  };

  Scratch<Range> ranges_;
  Scratch<NodeId> nodes_;
};

}  // namespace

Cooccurrence::Cooccurrence(const DegreeSequence& degrees)
    : rows_(degrees.row_count()),
      degrees_(degrees.degrees()),
      is_simple_(degrees.model().is_simple()),
      by_degree_(degrees.node_count()) {
  std::iota(by_degree_.begin(), by_degree_.end(), 0);
  sort_by_fill(by_degree_, degrees_);

  const std::size_t columns = degrees.column_count();
  const auto bits_cost = [](std::size_t lines, std::size_t length) {
    return pairs_among(lines) * (1 + kWordCost * static_cast<double>(BitRows::words_for(length)));
  };
  const auto lists_cost = [](std::span<const Degree> side, std::size_t most) {
    double cost = 0;
    for (const Degree degree : side) {
      const std::size_t fill = std::min(static_cast<std::size_t>(degree), most);
      cost += kListedEdgeCost * static_cast<double>(fill) + pairs_among(fill);
    }
    return cost;
  };
  const double by_rows = bits_cost(rows_, columns);
  const double by_columns = bits_cost(columns, rows_);
  const std::span<const Degree> all = degrees_;
  if (std::min(by_rows, by_columns) <
      std::min(lists_cost(all.first(rows_), columns), lists_cost(all.subspan(rows_), rows_))) {
    method_ = by_rows <= by_columns ? Method::kRowBits : Method::kColumnBits;
  }
}

std::span<const Degree> Cooccurrence::fills(const Multigraph& graph,
                                            Scratch<Degree>& scratch) const {
  if (is_simple_) return degrees_;
  scratch.resize(degrees_.size());
  for (const Edge& edge : graph.edges()) {
    ++scratch[edge.source];
    ++scratch[edge.target];
  }
  return {scratch.data(), scratch.size()};
}

/// Each is met at its node of highest degree, through nodes of lower degree alone, so that no hub's
/// list is walked for each of its neighbours (Chiba and Nishizeki, SIAM J. Comput. 14(1), 1985).
std::uint64_t Cooccurrence::four_cycles(const Multigraph& graph,
                                        std::span<const Degree> fill) const {
  const NeighbourLists all(fill, graph);
  NeighbourLists earlier(fill, graph.edges().size());
  struct Paths {
    NodeId from = 0;  ///< plus 1, and 0 for none
    std::uint32_t count = 0;
  };
  std::vector<Paths> paths(fill.size());
  std::vector<bool> passed(fill.size());
  std::uint64_t cycles = 0;
  for (const NodeId top : by_degree_) {
    for (const NodeId middle : all[top]) {
      if (passed[middle]) {
        for (const NodeId far : earlier[middle]) {
          const std::uint32_t before = paths[far].from == top + 1 ? paths[far].count : 0;
          paths[far] = {top + 1, before + 1};
          cycles += before;
        }
      }
      earlier.add(middle, top);
    }
    passed[top] = true;
  }
  return cycles;
}

/// Over either side's pairs, S^2 sums to twice the 4-cycles plus the paths that join those pairs.
std::uint64_t Cooccurrence::squared_overlaps(const Multigraph& graph,
                                             std::span<const Degree> fill) const {
  const std::size_t rows = rows_;
  const std::size_t columns = fill.size() - rows;
  if (method_ == Method::kRowBits) {
    BitRows bits(rows, columns);
    bits.set_each(graph.edges(),
                  [rows](const Edge& edge) { return std::pair(edge.source, edge.target - rows); });
    return sum_squared_shared_bits(bits);
  }
  const std::uint64_t paths = paths_through(fill.subspan(rows));
  if (method_ == Method::kLists) return 2 * four_cycles(graph, fill) + paths;
  BitRows bits(columns, rows);
  bits.set_each(graph.edges(),
                [rows](const Edge& edge) { return std::pair(edge.target - rows, edge.source); });
  return sum_squared_shared_bits(bits) - paths_through(fill.first(rows)) + paths;
}

double Cooccurrence::s_squared(const Multigraph& graph) const {
  Scratch<Degree> scratch;
  return static_cast<double>(squared_overlaps(graph, fills(graph, scratch))) / pairs_among(rows_);
}

double Cooccurrence::c_score(const Multigraph& graph) const {
  Scratch<Degree> scratch;
  const std::span<const Degree> fill = fills(graph, scratch);
  std::uint64_t checkerboards = squared_overlaps(graph, fill);
  Degree before = 0;
  for (const Degree row : fill.first(rows_)) {
    checkerboards += static_cast<std::uint64_t>(row * before);
    before += row;
  }
  // A row shares each of its cells with the other rows of that column.
  for (const Edge& edge : graph.edges()) {
    checkerboards -= static_cast<std::uint64_t>(fill[edge.source] * (fill[edge.target] - 1));
  }
  return static_cast<double>(checkerboards) / pairs_among(rows_);
}

/// A node's overlaps with all fuller ones add up, over its neighbours, to their fuller neighbours.
double Cooccurrence::nodf(const Multigraph& graph) const {
  Scratch<Degree> scratch;
  const std::span<const Degree> fill = fills(graph, scratch);
  Scratch<NodeId> order(by_degree_.begin(), by_degree_.end());
  if (!is_simple_) sort_by_fill(order, fill);
  const NeighbourLists neighbours(fill, graph);
  Scratch<std::uint32_t> fuller(fill.size());
  double sum = 0;
  for (std::size_t end = order.size(), begin = end; end > 0; end = begin) {
    const Degree equal_fill = fill[order[end - 1]];
    std::uint64_t shared = 0;
    for (; begin > 0 && fill[order[begin - 1]] == equal_fill; --begin) {
      for (const NodeId neighbour : neighbours[order[begin - 1]]) shared += fuller[neighbour];
    }
    for (std::size_t at = begin; at < end; ++at) {
      for (const NodeId neighbour : neighbours[order[at]]) ++fuller[neighbour];
    }
    if (shared > 0) sum += static_cast<double>(shared) / static_cast<double>(equal_fill);
  }
  return 100 * sum / (pairs_among(rows_) + pairs_among(fill.size() - rows_));
}

}  // namespace mgmoments::analysis
