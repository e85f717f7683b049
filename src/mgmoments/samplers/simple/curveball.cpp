#include "mgmoments/samplers/simple/curveball.hpp"

#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/samplers/chance.hpp"
#include "mgmoments/samplers/laid_out_plan.hpp"
#include "mgmoments/samplers/simple/bit_rows.hpp"
#include "mgmoments/samplers/simple/simple_block.hpp"
#include "mgmoments/samplers/simple/trade_layout.hpp"

namespace mgmoments::samplers {
namespace {

using bit_rows::Entry;

constexpr double kMostTradedEntries = 1 << 30;

/// Chains that share who trades with whom. Each leaves out columns of its own choosing, so they are
/// independent, given that.
class CurveballBlock final : public SimpleBlock {
 public:
  CurveballBlock(const TradeLayout& layout, std::uint64_t seed, std::uint64_t first_chain,
                 const StartingGraph& start)
      : layout_(layout),
        model_(layout.problem.space.model()),
        random_(seed, first_chain, Purpose::kMoves),
        entries_(layout.rows * layout.pitch),
        matrix_{entries_.data(), layout.pitch, layout.columns},
        takes_part_(layout.pitch) {
    for (std::size_t chain = 0; chain < bit_rows::kChains; ++chain) {
      for (auto [row, column, weight] : start(first_chain + chain)) {
        if (layout.is_transposed) std::swap(row, column);
        flip({layout.places[row], layout.places[column]}, static_cast<Entry>(1U << chain));
      }
    }
  }

  void advance() override {
    const std::span<const NodeId> turns = layout_.schedule.turns();
    if (model_.is_undirected() && layout_.is_wide) {
      trade_in_groups();
      // The hubs' own pairs would be the slowest, and in all chains at once.
      trade_in_turn(turns.last(turns.size() / 24));
    } else {
      for (int round = 0; round < layout_.rounds; ++round) trade_in_turn(turns);
    }
    // With this one, a step can be any single swap.
    const auto own = static_cast<NodeId>(random_.below(layout_.rows));
    const auto other =
        static_cast<NodeId>((own + 1 + random_.below(layout_.rows - 1)) % layout_.rows);
    trade(own, other, new_round(false));

    if (model_.has_loops()) move_loops();
    for (const NodeId first : layout_.triangles) {
      const NodeId* const at = &layout_.places[first];
      exchange<3>({{{at[0], at[1]}, {at[1], at[2]}, {at[2], at[0]}}},
                  {{{at[1], at[0]}, {at[2], at[1]}, {at[0], at[2]}}});
    }
  }

  std::vector<Edge> edges(std::size_t chain) const override {
    std::vector<Edge> list = listed(chain, layout_.row_side.nodes, layout_.column_side.nodes);
    if (layout_.is_transposed) {
      for (Edge& edge : list) std::swap(edge.source, edge.target);
    }
    return list;
  }

  std::vector<Edge> sorted_input_edges(std::size_t chain) const override {
    if (layout_.is_transposed) return {};
    return listed(chain, layout_.row_side.input_nodes, layout_.column_side.input_nodes);
  }

  std::vector<std::span<std::byte>> state() override {
    return {bytes_of_value(random_), bytes_of(entries_)};
  }

 private:
  using Place = std::array<NodeId, 2>;

  std::vector<Edge> listed(std::size_t chain, std::span<const NodeId> rows,
                           std::span<const NodeId> columns) const {
    std::vector<Edge> list(static_cast<std::size_t>(layout_.problem.space.edge_count()));
    bit_rows::list_edges(matrix_, chain, model_.is_undirected(), rows, columns.data(), list.data());
    return list;
  }

  NodeId partner_of(NodeId rank) {
    return layout_.place_of_rank(layout_.schedule.partner(rank, random_()));
  }

  /// Seven in eight of the columns, in a new order.
  bit_rows::Round new_round(bool is_wide) {
    const std::size_t step = is_wide ? bit_rows::kWindow : 1;
    order_.resize(is_wide ? layout_.pitch / step : layout_.columns);
    for (std::size_t at = 0; at < order_.size(); ++at) order_[at] = static_cast<NodeId>(at * step);
    shuffle_all(order_, random_);
    RandomStream random = random_;
    for (std::size_t at = 0; at < layout_.columns; at += 4) {
      std::uint64_t coins = 0;
      for (int toss = 0; toss < 3; ++toss) coins |= random();
      std::ranges::copy(std::bit_cast<std::array<Entry, 4>>(coins), &takes_part_[at]);
    }
    random_ = random;
    return {order_, takes_part_.data(), is_wide};
  }

  void trade(NodeId own, NodeId other, const bit_rows::Round& round) {
    if (model_.is_bipartite()) return bit_rows::trade(matrix_.row(own), matrix_.row(other), round);
    // The two nodes' own columns take no part.
    const std::array left_out{std::exchange(takes_part_[own], 0),
                              std::exchange(takes_part_[other], 0)};
    bit_rows::trade(matrix_.row(own), matrix_.row(other), round);
    takes_part_[own] = left_out[0];
    takes_part_[other] = left_out[1];
    if (model_.is_undirected()) bit_rows::mirror(matrix_, std::array{own, other});
  }

  void trade_in_turn(std::span<const NodeId> ranks) {
    const bit_rows::Round round = new_round(layout_.is_wide);
    for (const NodeId rank : ranks) {
      trade(layout_.place_of_rank(rank), partner_of(rank), round);
    }
  }

  /// A group's rows trade among themselves, in the other nodes' columns. Only then need they be
  /// mirrored, which costs more than all their trades.
  void trade_in_groups() {
    constexpr std::size_t kGroups = 4;
    std::vector<std::uint8_t> group_of(layout_.rows);
    std::array<std::vector<NodeId>, kGroups> members;
    std::array<std::vector<NodeId>, kGroups> turns;
    for (NodeId place = 0; place < layout_.rows; ++place) {
      group_of[place] = static_cast<std::uint8_t>(random_.below(kGroups));
      members[group_of[place]].push_back(place);
    }
    for (const NodeId rank : layout_.schedule.turns()) {
      turns[group_of[layout_.place_of_rank(rank)]].push_back(rank);
    }
    for (std::size_t group = 0; group < kGroups; ++group) {
      for (int repeat = 0; repeat < layout_.rounds; ++repeat) {
        const bit_rows::Round round = new_round(true);
        for (const NodeId place : members[group]) takes_part_[place] = 0;
        for (const NodeId rank : turns[group]) {
          for (std::size_t attempt = 0; attempt < 4 * kGroups; ++attempt) {
            const NodeId other = partner_of(rank);
            if (group_of[other] != group) continue;
            bit_rows::trade(matrix_.row(layout_.place_of_rank(rank)), matrix_.row(other), round);
            break;
          }
        }
      }
      bit_rows::mirror(matrix_, members[group]);
    }
  }

  /// A loop and an edge for two edges, and three loops for a triangle.
  void move_loops() {
    for (const NodeId rank : layout_.schedule.turns()) {
      const NodeId i = layout_.place_of_rank(rank);
      for (int attempt = 0; attempt < layout_.loop_tries; ++attempt) {
        const NodeId j = partner_of(rank);
        const NodeId k = partner_of(rank);
        if (j == k) continue;
        exchange<2>({{{i, i}, {j, k}}}, {{{i, j}, {i, k}}});
        if (attempt == 0) exchange<3>({{{i, i}, {j, j}, {k, k}}}, {{{i, j}, {j, k}, {k, i}}});
      }
    }
  }

  /// In half of the chains that have all of one set of edges and none of the other.
  template <std::size_t kCount>
  void exchange(const std::array<Place, kCount>& some, const std::array<Place, kCount>& others) {
    const auto at = [this](Place place) { return matrix_.row(place[0])[place[1]]; };
    auto chains = static_cast<Entry>(random_());
    for (std::size_t edge = 0; edge < kCount; ++edge) {
      chains &= ~(at(some[edge]) ^ at(some[0])) & (at(others[edge]) ^ at(some[0]));
    }
    for (std::size_t edge = 0; edge < kCount; ++edge) {
      flip(some[edge], chains);
      flip(others[edge], chains);
    }
  }

  void flip(Place place, Entry chains) {
    const auto [i, j] = place;
    matrix_.row(i)[j] ^= chains;
    if (model_.is_undirected() && i != j) matrix_.row(j)[i] ^= chains;
  }

  const TradeLayout& layout_;
  Model model_;
  RandomStream random_;
  LargeVector<Entry> entries_;
  bit_rows::Matrix matrix_;
  std::vector<NodeId> order_;
  LargeVector<Entry> takes_part_;
};

double curveball_cost(const Problem& problem) {
  const TradeSizes sizes(problem);
  return sizes.entries() > kMostTradedEntries ? std::numeric_limits<double>::infinity()
                                              : sizes.nanoseconds;
}

std::unique_ptr<Plan> plan_curveball(const Problem& problem) {
  const TradeSizes sizes(problem);
  if (sizes.entries() > kMostTradedEntries) {
    throw InputError("curveball holds every pair, and {} by {} are more than its limit of 2^30",
                     problem.space.row_count(), problem.space.column_count());
  }
  return std::make_unique<LaidOutPlan<CurveballBlock, TradeLayout>>(
      problem, Design{.chains_per_block = bit_rows::kChains,
                      .measuring = {.controls = true},
                      .chain_bytes = sizes.entries() / 8,
                      .threads_per_block = bit_rows::kChains});
}

}  // namespace

Sampler curveball_sampler() {
  return {.name = "curveball",
          .description = "trades between rows of bits, for all but large sparse simple graphs",
          .stream_version = 3,
          .cost = curveball_cost,
          .plan = plan_curveball,
          .models = models_where(std::mem_fn(&Model::is_simple))};
}

}  // namespace mgmoments::samplers
