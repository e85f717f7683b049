#include "mgmoments/samplers/simple/curveball.hpp"

#include <array>
#include <limits>
#include <numeric>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/samplers/simple/bit_rows.hpp"
#include "mgmoments/samplers/simple/simple_block.hpp"

namespace mgmoments::samplers {
namespace {

constexpr double kMostMatrixBytes = 1 << 27;

double matrix_bytes(const Problem& problem) {
  const auto [rows, columns] =
      std::minmax({problem.space.row_count(), problem.space.column_count()});
  const std::size_t words = (columns + 63) / 64;
  return static_cast<double>(rows * words * sizeof(std::uint64_t));
}

/// Where each node lies in the matrix: in the input's order if there is one, so that a draw needs
/// no sorting. The rows trade, and are the smaller side of a bipartite graph.
struct BitLayout {
  explicit BitLayout(const Problem& source)
      : problem(source),
        is_transposed(problem.space.row_count() > problem.space.column_count()),
        places(problem.node_count()),
        triangles(lasting_triangles(problem)),
        rows(side(is_transposed)),
        columns(side(!is_transposed)),
        schedule(schedule_rows()),
        rounds(problem.space.model().is_undirected() || !problem.input_node.empty() ? 1 : 3) {}

  /// By place.
  struct Side {
    std::vector<NodeId> nodes;
    std::vector<NodeId> input_nodes;
  };

  Side side(bool of_columns) {
    const GraphSpace& space = problem.space;
    Side laid{std::vector<NodeId>(of_columns ? space.column_count() : space.row_count()), {}};
    std::iota(laid.nodes.begin(), laid.nodes.end(), of_columns ? space.first_column() : 0);
    if (const std::vector<NodeId>& input = problem.input_node; !input.empty()) {
      std::ranges::sort(laid.nodes, {}, [&](NodeId node) { return input[node]; });
      for (const NodeId node : laid.nodes) laid.input_nodes.push_back(input[node]);
    }
    for (NodeId place = 0; place < laid.nodes.size(); ++place) places[laid.nodes[place]] = place;
    return laid;
  }

  bit_rows::Schedule schedule_rows() const {
    const GraphSpace& space = problem.space;
    const std::vector<Degree> sums = is_transposed ? space.column_degrees() : space.row_degrees();
    const NodeId* const first = &places[is_transposed ? space.first_column() : 0];
    return {{first, first + sums.size()}, {sums.begin(), sums.end()}};
  }

  const Problem& problem;
  bool is_transposed;
  std::vector<NodeId> places;
  std::vector<NodeId> triangles;
  Side rows;
  Side columns;
  bit_rows::Schedule schedule;
  int rounds;  ///< in a step: with two sides, a round costs a tenth of a truth's measuring
};

class CurveballChain final : public SimpleBlock {
 public:
  CurveballChain(const BitLayout& layout, const RandomStream& random,
                 const std::vector<Edge>& start)
      : layout_(layout),
        edge_count_(start.size()),
        random_(random),
        bits_(static_cast<std::size_t>(matrix_bytes(layout.problem)) / sizeof(std::uint64_t)),
        matrix_{bits_.data(), bits_.size() / layout.rows.nodes.size(),
                layout.problem.space.model()} {
    for (auto [row, column, weight] : start) {
      if (layout.is_transposed) std::swap(row, column);
      matrix_.flip_edge(layout.places[row], layout.places[column]);
    }
  }

  void advance() override {
    for (int round = 0; round < layout_.rounds; ++round) {
      bit_rows::trade_all(matrix_, layout_.schedule, random_);
    }
    if (matrix_.model.has_loops()) trade_triangles_for_loops();
    for (const NodeId first : layout_.triangles) {
      if (random_() >> 63 != 0) reverse_triangle(std::span(layout_.places).subspan(first, 3));
    }
  }

  std::vector<Edge> edges(std::size_t /*chain*/) const override {
    std::vector<Edge> list = listed(layout_.rows.nodes, layout_.columns.nodes);
    if (layout_.is_transposed) {
      for (Edge& edge : list) std::swap(edge.source, edge.target);
    }
    return list;
  }

  std::vector<Edge> sorted_input_edges(std::size_t /*chain*/) const override {
    if (layout_.is_transposed) return {};
    return listed(layout_.rows.input_nodes, layout_.columns.input_nodes);
  }

  std::vector<std::span<std::byte>> state() override {
    return {bytes_of_value(random_), bytes_of(bits_)};
  }

 private:
  std::vector<Edge> listed(std::span<const NodeId> rows, std::span<const NodeId> columns) const {
    std::vector<Edge> list(edge_count_);
    bit_rows::list_edges(matrix_, rows, columns.data(), list.data());
    return list;
  }

  void reverse_triangle(std::span<const NodeId> corners) {
    for (const NodeId i : corners) {
      for (const NodeId j : corners) {
        if (i != j) matrix_.flip(i, j);
      }
    }
  }

  void trade_triangles_for_loops() {
    const bit_rows::Schedule& schedule = layout_.schedule;
    for (const NodeId rank : schedule.turns()) {
      const NodeId i = schedule.place(rank);
      const NodeId j = schedule.place(schedule.partner(rank, random_()));
      const NodeId k = schedule.place(schedule.partner(rank, random_()));
      const std::array<std::array<NodeId, 2>, 3> sides{{{i, j}, {j, k}, {k, i}}};
      const auto is_like_the_first = [&](const auto& side) {
        return matrix_.has(side[0], side[0]) == matrix_.has(i, i) &&
               matrix_.has(side[0], side[1]) != matrix_.has(i, i);
      };
      if (j == k || !std::ranges::all_of(sides, is_like_the_first)) continue;
      for (const auto& [from, to] : sides) {
        matrix_.flip_edge(from, from);
        matrix_.flip_edge(from, to);
      }
    }
  }

  const BitLayout& layout_;
  std::size_t edge_count_;
  RandomStream random_;
  LargeVector<std::uint64_t> bits_;
  bit_rows::Matrix matrix_;
};

double curveball_cost(const Problem& problem) {
  if (matrix_bytes(problem) > kMostMatrixBytes) return std::numeric_limits<double>::infinity();
  // An undirected trade must also change each column that it deals.
  const double nanoseconds_per_end = problem.space.model().is_undirected() ? 12 : 1.5;
  return nanoseconds_per_end * static_cast<double>(problem.space.degree_sum()) +
         1.5 * matrix_bytes(problem);
}

std::unique_ptr<Plan> plan_curveball(const Problem& problem) {
  if (matrix_bytes(problem) > kMostMatrixBytes) {
    throw InputError("curveball holds every pair, and {} by {} are more than its limit of 2^30",
                     problem.space.row_count(), problem.space.column_count());
  }
  return std::make_unique<SimplePlan<CurveballChain, BitLayout>>(problem, matrix_bytes(problem));
}

}  // namespace

Sampler curveball_sampler() {
  return {.name = "curveball",
          .description = "trades between rows of bits, for dense simple graphs",
          .stream_version = 2,
          .cost = curveball_cost,
          .plan = plan_curveball,
          .models = models_where(std::mem_fn(&Model::is_simple))};
}

}  // namespace mgmoments::samplers
