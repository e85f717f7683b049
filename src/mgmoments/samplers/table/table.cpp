#include "mgmoments/samplers/table/table.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/controls/measure_edges.hpp"
#include "mgmoments/samplers/laid_out_plan.hpp"
#include "mgmoments/samplers/lanes/kernels.hpp"
#include "mgmoments/samplers/table/table_sweep.hpp"

namespace mgmoments::samplers {
namespace {

/// What a Lottery can draw from.
constexpr std::size_t kLongestTableSide = 1 << 16;
constexpr std::size_t kMostTableEntries = 1 << 25;

std::size_t entries_of(const Problem& problem) {
  return problem.space.row_count() * problem.space.column_count();
}

bool fits_a_table(const Problem& problem) {
  return entries_of(problem) <= kMostTableEntries &&
         std::max(problem.space.row_count(), problem.space.column_count()) <= kLongestTableSide;
}

/// No weight passes its row's sum or its column's, and no line's length passes those by more than
/// one.
bool has_narrow_entries(const GraphSpace& space) {
  return std::min(std::ranges::max(space.row_degrees()), std::ranges::max(space.column_degrees())) <
         std::numeric_limits<std::uint16_t>::max();
}

/// The rows or the columns, in the order in which they are listed, and what they are called.
struct TableSide {
  TableSide(std::size_t first, std::size_t count, const std::vector<NodeId>& input_node)
      : places(count), names(count) {
    const auto name_of = [&](NodeId place) {
      return input_node.empty() ? static_cast<NodeId>(first + place) : input_node[first + place];
    };
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, name_of);
    std::ranges::transform(places, names.begin(), name_of);
  }

  std::vector<NodeId> places;
  std::vector<NodeId> names;
};

std::array<TableSide, 2> table_sides(const GraphSpace& space, const std::vector<NodeId>& names) {
  return {TableSide(0, space.row_count(), names),
          TableSide(space.first_column(), space.column_count(), names)};
}

struct TableLayout {
  explicit TableLayout(const Problem& source)
      : problem(source),
        sweep(problem),
        sweeps(static_cast<std::size_t>(std::min(3 / sweep.partner_presence(), 64.0))),
        own_order(table_sides(problem.space, {})),
        input_order(table_sides(problem.space, problem.input_node)) {
    if (!problem.space.model().is_directed()) return;
    const std::vector<NodeId> order = ascending_order(problem.space.degrees());
    largest.assign(order.end() - 3, order.end());
  }

  const Problem& problem;
  TableSweep sweep;
  std::size_t sweeps;
  std::array<TableSide, 2> own_order;
  std::array<TableSide, 2> input_order;
  std::vector<NodeId> largest;  ///< three nodes, if directed
};

template <typename Weight>
class TableBlock final : public Block {
 public:
  TableBlock(const TableLayout& layout, std::uint64_t seed, std::uint64_t first_chain,
             const StartingGraph& start)
      : layout_(layout),
        random_(seed, first_chain, Purpose::kSchedule),
        weights_(entries_of(layout.problem) * lanes::kLanes) {
    engines_ = lanes::make_engines(random_);
    const auto first_column = static_cast<NodeId>(layout.problem.space.first_column());
    for (std::size_t lane = 0; lane < lanes::kLanes; ++lane) {
      for (const auto& [i, j, weight] : start(first_chain + lane)) {
        entry(i, j - first_column)[lane] += static_cast<Weight>(weight);
      }
    }
  }

  void advance() override {
    const TableSweep::Turner turn = [this](std::span<const Line> lines) {
      lanes::turn_lines(lines, weights_.data(), engines_);
    };
    for (std::size_t sweep = 0; sweep < layout_.sweeps; ++sweep) layout_.sweep.run(random_, turn);
    if (!layout_.largest.empty()) turn_triangle(layout_.largest);
  }

  std::vector<Edge> edges(std::size_t chain) const override {
    return listed(chain, layout_.own_order);
  }

  std::vector<Edge> sorted_input_edges(std::size_t chain) const override {
    return listed(chain, layout_.input_order);
  }

  void measure(Tally& tally) const override {
    std::array<std::vector<Edge>, lanes::kLanes> graphs;
    share_out(lanes::kLanes, [&](std::size_t lane) {
      graphs[lane] = edges(lane);
      sort_by_row(graphs[lane], layout_.problem);
    });
    add_step_terms(graphs, tally);
  }

  std::vector<std::span<std::byte>> state() override {
    return {bytes_of_value(engines_), bytes_of_value(random_), bytes_of(weights_)};
  }

 private:
  Weight* entry(std::size_t row, std::size_t column) {
    return &weights_[(row * layout_.problem.space.column_count() + column) * lanes::kLanes];
  }

  std::vector<Edge> listed(std::size_t lane, const std::array<TableSide, 2>& order) const {
    const auto& [rows, columns] = order;
    const std::size_t width = columns.places.size();
    thread_local std::vector<Edge> room;
    std::size_t count = 0;
    for (std::size_t row = 0; row < rows.places.size(); ++row) {
      if (room.size() < count + width) room.resize(2 * (count + width));
      Edge* const edges = room.data();
      const Weight* const weights = &weights_[rows.places[row] * width * lanes::kLanes + lane];
      const NodeId source = rows.names[row];
      // Every pair is written and only the present ones kept: a branch would be a coin toss.
      for (std::size_t column = 0; column < width; ++column) {
        const Weight weight = weights[columns.places[column] * lanes::kLanes];
        edges[count] = {source, columns.names[column], weight};
        count += weight > 0 ? 1 : 0;
      }
    }
    return {room.data(), room.data() + count};
  }

  /// Swaps reverse a triangle through a fourth node, so only the three largest can need this line.
  void turn_triangle(std::span<const NodeId> corners) {
    for (std::size_t lane = 0; lane < lanes::kLanes; ++lane) {
      std::array<std::array<Weight*, 3>, 2> ways{};
      std::array<Degree, 2> least{kMaxDegree, kMaxDegree};
      for (std::size_t at = 0; at < 3; ++at) {
        ways[0][at] = entry(corners[at], corners[(at + 1) % 3]) + lane;
        ways[1][at] = entry(corners[(at + 1) % 3], corners[at]) + lane;
        for (const std::size_t way : {0, 1})
          least[way] = std::min<Degree>(least[way], *ways[way][at]);
      }
      const auto length = static_cast<std::uint64_t>(least[0] + least[1] + 1);
      const Degree change = static_cast<Degree>(random_.below(length)) - least[0];
      for (Weight* weight : ways[0]) *weight += static_cast<Weight>(change);
      for (Weight* weight : ways[1]) *weight -= static_cast<Weight>(change);
    }
  }

  lanes::Engines engines_{};
  const TableLayout& layout_;
  RandomStream random_;
  LargeVector<Weight> weights_;
};

template <typename Weight>
std::unique_ptr<Plan> plan_table_of(const Problem& problem) {
  return std::make_unique<LaidOutPlan<TableBlock<Weight>, TableLayout>>(
      problem, Design{.chains_per_block = lanes::kLanes,
                      .default_chains = entries_of(problem) < 10'000 ? 128U : 32U,
                      .measuring = {.controls = true, .colours = kEdgeColours},
                      .chain_bytes = static_cast<double>(sizeof(Weight) * entries_of(problem))});
}

std::unique_ptr<Plan> plan_table(const Problem& problem) {
  if (!fits_a_table(problem)) {
    throw InputError(
        "table holds every pair, and {} by {} are more than its limit of {} or {} a side",
        problem.space.row_count(), problem.space.column_count(), kMostTableEntries,
        kLongestTableSide);
  }
  if (has_narrow_entries(problem.space)) return plan_table_of<std::uint16_t>(problem);
  return plan_table_of<std::int32_t>(problem);
}

double table_cost(const Problem& problem) {
  if (!fits_a_table(problem)) return std::numeric_limits<double>::infinity();
  constexpr double kNanosecondsPerTurn = 1.5;
  constexpr double kNanosecondsToList = 4;
  return static_cast<double>(entries_of(problem)) *
         (kNanosecondsToList + 3 * kNanosecondsPerTurn / TableSweep(problem).partner_presence());
}

}  // namespace

Sampler table_sampler() {
  return {.name = "table",
          .description = "chains in vector lanes, for dense directed or bipartite multigraphs",
          .stream_version = 2,
          .cost = table_cost,
          .plan = plan_table,
          .models = models_where([](const Model& model) {
            return model.law == Law::kMultigraph && !model.is_undirected();
          })};
}

}  // namespace mgmoments::samplers
