#include "mgmoments/samplers/listed/listed_plan.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/controls/measure_edges.hpp"

namespace mgmoments::samplers {
namespace {

/// Each scales its controls by what the other has seen.
constexpr std::size_t kListedChains = 2;

std::size_t longest_list(const GraphSpace& space, const ListMove& move) {
  if (move.lists_each_edge) return static_cast<std::size_t>(space.edge_count());
  const std::size_t pairs = space.model().is_undirected()
                                ? triangle_size(space.node_count())
                                : space.row_count() * space.column_count();
  return std::min(pairs, static_cast<std::size_t>(space.edge_count()));
}

std::vector<Edge> one_by_one(const std::vector<Edge>& graph) {
  std::vector<Edge> each;
  for (const auto [source, target, weight] : graph) {
    each.insert(each.end(), static_cast<std::size_t>(weight), {source, target, 1});
  }
  return each;
}

class ListedBlock final : public Block {
 public:
  ListedBlock(const Problem& problem, const ListMove& move, std::uint64_t seed,
              std::uint64_t first_chain, const StartingGraph& start)
      : problem_(problem), move_(move) {
    for (std::size_t chain = 0; chain < kListedChains; ++chain) {
      std::vector<Edge> graph = start(first_chain + chain);
      merge_repeats(graph, problem);
      if (move.lists_each_edge) graph = one_by_one(graph);
      const std::size_t count = graph.size();
      graph.resize(longest_list(problem.space, move));
      chains_.push_back(
          {RandomStream(seed, first_chain + chain, Purpose::kMoves), count, std::move(graph)});
    }
  }

  void advance() override {
    share_out(kListedChains, [&](std::size_t chain) {
      auto& [random, count, room] = chains_[chain];
      if (move_.lists_each_edge) return move_.make(room, random);
      std::vector<Edge> graph = chains_[chain].list();
      move_.make(graph, random);
      count = graph.size();
      std::ranges::copy(graph, room.begin());
    });
  }

  std::vector<Edge> edges(std::size_t chain) const override {
    std::vector<Edge> graph = chains_[chain].list();
    if (move_.lists_each_edge) merge_repeats(graph, problem_);
    return graph;
  }

  std::vector<Edge> edges_in_any_parts(std::size_t chain) const override {
    return chains_[chain].list();
  }

  void measure(Tally& tally) const override {
    std::array<std::vector<Edge>, kListedChains> graphs{edges(0), edges(1)};
    for (std::vector<Edge>& graph : graphs) sort_by_row(graph, problem_);
    add_step_terms(graphs, tally);
  }

  std::vector<std::span<std::byte>> state() override {
    std::vector<std::span<std::byte>> arrays;
    for (Chain& chain : chains_) {
      arrays.insert(arrays.end(), {bytes_of_value(chain.random), bytes_of_value(chain.count),
                                   bytes_of(chain.room)});
    }
    return arrays;
  }

 private:
  struct Chain {
    RandomStream random;
    std::uint64_t count = 0;
    std::vector<Edge> room;  ///< of a fixed size, as a saved state needs

    std::vector<Edge> list() const { return {room.data(), room.data() + count}; }
  };

  const Problem& problem_;
  const ListMove& move_;
  std::vector<Chain> chains_;
};

class ListedPlan final : public Plan {
 public:
  ListedPlan(const Problem& problem, ListMove move, ExactDraw exact_draw)
      : Plan({.chains_per_block = kListedChains,
              .measuring = {.controls = true, .colours = kEdgeColours},
              .chain_bytes = static_cast<double>(sizeof(Edge) * longest_list(problem.space, move)),
              .exact_draw = std::move(exact_draw)}),
        problem_(problem),
        move_(std::move(move)) {}

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t first_chain,
                                    const StartingGraph& start) const override {
    return std::make_unique<ListedBlock>(problem_, move_, seed, first_chain, start);
  }

 private:
  const Problem& problem_;
  ListMove move_;
};

}  // namespace

std::unique_ptr<Plan> plan_listed(const Problem& problem, ListMove move, ExactDraw exact_draw) {
  return std::make_unique<ListedPlan>(problem, std::move(move), std::move(exact_draw));
}

void merge_repeats(std::vector<Edge>& edges, const Problem& problem) {
  edges = Multigraph(problem.node_count(), std::move(edges), problem.space.model()).take_edges();
}

}  // namespace mgmoments::samplers
