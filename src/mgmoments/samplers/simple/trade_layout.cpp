#include "mgmoments/samplers/simple/trade_layout.hpp"

#include <numeric>

#include "mgmoments/samplers/simple/bit_rows.hpp"
#include "mgmoments/samplers/simple/simple_block.hpp"

namespace mgmoments::samplers {
namespace {

/// Twice what it takes to find an edge between two partners, or a gap if that is rarer.
int tries_for_a_loop(const GraphSpace& space) {
  const std::span<const Degree> degrees = space.degrees();
  const auto nodes = static_cast<double>(degrees.size());
  const auto sum = static_cast<double>(space.degree_sum());
  const double squares = std::inner_product(degrees.begin(), degrees.end(), degrees.begin(), 0.0);
  const double edge = squares * squares / (sum * sum * sum);
  return static_cast<int>(2 /
                          std::clamp(std::min(edge, 1 - sum / (nodes * nodes)), 1 / nodes, 0.5));
}

}  // namespace

TradeSchedule::TradeSchedule(const std::vector<Degree>& degrees)
    : last_(static_cast<NodeId>(degrees.size() - 1)), by_degree_({degrees.begin(), degrees.end()}) {
  const double sum = std::accumulate(degrees.begin(), degrees.end(), 0.0);
  const double squares = std::inner_product(degrees.begin(), degrees.end(), degrees.begin(), 0.0);
  for (NodeId rank = 0; rank <= last_; ++rank) {
    // Its degree against that of its usual partner.
    const auto own = static_cast<double>(degrees[rank]);
    const double excess = std::min(own * (sum - own) / (squares - own * own), 64.0);
    turns_.insert(turns_.end(), std::max<std::size_t>(1, static_cast<std::size_t>(1.5 * excess)),
                  rank);
  }
}

TradeSizes::TradeSizes(const Problem& problem)
    : rows(std::min(problem.space.row_count(), problem.space.column_count())),
      columns(std::max(problem.space.row_count(), problem.space.column_count())),
      is_wide(columns > 128),
      loop_tries(problem.space.model().has_loops() ? tries_for_a_loop(problem.space) : 0) {
  constexpr std::size_t kRun = bit_rows::kWindow * bit_rows::kWindowsInARun;
  const bool is_undirected = problem.space.model().is_undirected();
  // With an even number of runs, the entries of a column would crowd into a few sets of the cache.
  pitch = kRun * (((columns + kRun - 1) / kRun) | (is_undirected ? 1 : 0));

  const auto pairs = static_cast<double>(rows * columns);
  const double beyond_cache = 1 + 2 * entries() / (entries() + 8e6);
  const double round = pairs * (is_wide ? 0.01 : is_undirected ? 0.25 : 0.13) * beyond_cache;
  // Draws are spaced in whole steps. A truth's measuring may cost far more than its moves.
  const bool is_cheap = round < static_cast<double>(problem.space.edge_count());
  rounds = problem.input_node.empty() && is_cheap && !is_undirected ? 5 : 3;
  nanoseconds = rounds * round + 3 * static_cast<double>(rows) * (rounds + loop_tries) +
                pairs * (is_undirected ? 0.06 : 0.03) * beyond_cache;
  // A step leaves a quarter of those pairs alone, for which a truth pays in measuring.
  if (is_undirected && is_wide && problem.input_node.empty()) nanoseconds *= 2.2;
}

TradeLayout::TradeLayout(const Problem& source)
    : TradeSizes(source),
      problem(source),
      is_transposed(problem.space.row_count() > problem.space.column_count()),
      first_row(is_transposed ? problem.space.first_column() : 0),
      places(problem.node_count()),
      triangles(lasting_triangles(problem)),
      row_side(lay_out(is_transposed)),
      column_side(lay_out(!is_transposed)),
      schedule(is_transposed ? problem.space.column_degrees() : problem.space.row_degrees()) {}

TradeLayout::Side TradeLayout::lay_out(bool columns_of_the_graph) {
  const GraphSpace& space = problem.space;
  Side laid{std::vector<NodeId>(columns_of_the_graph ? space.column_count() : space.row_count()),
            {}};
  std::iota(laid.nodes.begin(), laid.nodes.end(), columns_of_the_graph ? space.first_column() : 0);
  if (const std::vector<NodeId>& input = problem.input_node; !input.empty()) {
    std::ranges::sort(laid.nodes, {}, [&](NodeId node) { return input[node]; });
    for (const NodeId node : laid.nodes) laid.input_nodes.push_back(input[node]);
  }
  for (NodeId place = 0; place < laid.nodes.size(); ++place) places[laid.nodes[place]] = place;
  return laid;
}

}  // namespace mgmoments::samplers
