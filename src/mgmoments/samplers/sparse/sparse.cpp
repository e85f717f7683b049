#include "mgmoments/samplers/sparse/sparse.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/controls/measure_edges.hpp"
#include "mgmoments/samplers/sparse/corner.hpp"
#include "mgmoments/samplers/sparse/hub_moves.hpp"
#include "mgmoments/samplers/sparse/star.hpp"
#include "mgmoments/samplers/sweep.hpp"

namespace mgmoments::samplers {
namespace {

constexpr double kMostLinks = 5e8;
constexpr double kNanosecondsPerLine = 0.5;  // in the lanes of CornerCopies
constexpr std::size_t kCoreSweepsPerDraw = 2;
constexpr std::size_t kSparseChainsPerBlock = 2;  // each scales its controls by the other's counts

/// The core takes the classes whose edges to the hubs are too heavy for shuffles to move them far,
/// as long as its triangle stays in proportion to the edges.
std::size_t choose_core_class(const Problem& problem) {
  const std::size_t top = problem.class_count() - 1;
  const std::size_t second = problem.classes.part_of(problem.node_count() - 2);
  const double most_pairs = std::min(2 * problem.distinct_edges + 100, 1e9);
  const auto members = [&](std::size_t a) {
    return problem.node_count() - problem.classes.first(a);
  };
  const auto fits = [&](std::size_t a) {
    return static_cast<double>(triangle_size(members(a))) <= most_pairs;
  };
  const auto suits = [&](std::size_t a) {
    return members(a) == 1 || problem.fitted(a, members(a) == 2 ? top : second) >= 0.5;
  };
  std::size_t core_class = problem.class_count();
  while (core_class > 0 && suits(core_class - 1) && fits(core_class - 1)) --core_class;
  return core_class;
}

/// No graph has more distinct edges that touch the fringe.
double most_links(const Problem& problem, std::size_t core_class) {
  Degree ends = 0;
  for (const auto& [degree, nodes, in_degree] :
       std::span(problem.space.classes()).first(core_class)) {
    ends += static_cast<Degree>(nodes) * std::min<Degree>(degree, problem.node_count() - 1);
  }
  return static_cast<double>(std::min(ends, problem.space.edge_count()));
}

struct SparseSchedule {
  SparseSchedule(const Problem& source, std::size_t first_core_class)
      : problem(source),
        core_class(first_core_class),
        origin(problem.classes.first(core_class)),
        core(problem, origin, origin),
        hub_moves(problem, core_class) {}

  double core_pairs() const {
    return static_cast<double>(triangle_size(problem.node_count() - origin));
  }

  /// Of one chain's draw, with its measuring but for the heavy corner's.
  double nanoseconds() const {
    return 30 * problem.distinct_edges + 15 * static_cast<double>(hub_moves.proposals()) +
           10 * core_pairs() + 10 * static_cast<double>(triangle_size(problem.class_count()));
  }

  const Problem& problem;
  std::size_t core_class;
  NodeId origin;
  Sweep core;
  HubMoves hub_moves;
};

/// Scratch, which is this thread's own.
Cycles& cleared_cycles() {
  thread_local Cycles cycles;
  cycles.clear();
  return cycles;
}

/// On cache lines of its own, since two threads may run those of a block.
class alignas(64) SparseChain {
 public:
  SparseChain(const SparseSchedule& schedule, const RandomStream& random,
              const std::vector<Edge>& start)
      : schedule_(schedule),
        graph_(schedule.problem.node_count(), schedule.origin,
               static_cast<std::size_t>(most_links(schedule.problem, schedule.core_class))),
        random_(random) {
    Cycles& cycles = cleared_cycles();
    for (const Edge& edge : start) {
      const NodeId low = std::min(edge.source, edge.target);
      const Link link{low, edge.source ^ edge.target ^ low,
                      static_cast<std::uint32_t>(edge.weight)};
      if (low >= graph_.origin) {
        graph_.core_weight(link.source, link.target) += link.weight;
      } else {
        cycles.held.push_back(link);
      }
    }
    cycles.gather(graph_);
  }

  /// The kinds of move take turns, since each passes weight on to the next.
  void advance() {
    if (graph_.origin > 0) move_fringe();
    for (std::size_t sweep = 0; sweep < kCoreSweepsPerDraw; ++sweep) {
      schedule_.core.run(random_, [this](std::span<const Stretch> stretches) {
        turn_lines(stretches, graph_.core.data(), random_);
      });
    }
  }

  RandomStream& random() { return random_; }
  const SparseGraph& graph() const { return graph_; }

  std::vector<std::span<std::byte>> state() {
    return {bytes_of_value(random_), bytes_of_value(graph_.link_count), bytes_of(graph_.room),
            bytes_of(graph_.core)};
  }

 private:
  void move_fringe() {
    const HubMoves& moves = schedule_.hub_moves;
    Cycles& cycles = cleared_cycles();
    std::span<const Link> links = graph_.links();
    if (moves.is_near_star()) {
      const NodeId top = graph_.node_count - 1;
      const auto to_top = std::ranges::lower_bound(links, top, {}, &Link::target);
      cycles.split({links.begin(), to_top}, graph_.origin, random_);
      thread_local std::vector<Link> spokes;
      spokes.resize(graph_.origin);
      for (NodeId node = 0; node < graph_.origin; ++node) spokes[node] = {node, top, 0};
      for (const Link& link : std::span(to_top, links.end())) spokes[link.source] = link;
      moves.rehang(cycles, spokes, random_);
      links = spokes;
    }
    cycles.split(links, graph_.origin, random_);
    moves.change_members(cycles, graph_, random_);
    moves.exchange_with_core(cycles, graph_, random_);
    cycles.shuffle(graph_.origin, random_);
    cycles.gather(graph_);
  }

  const SparseSchedule& schedule_;
  SparseGraph graph_;
  RandomStream random_;
};

class SparseBlock final : public Block {
 public:
  SparseBlock(const SparseSchedule& schedule, std::uint64_t seed, std::uint64_t first_chain,
              const StartingGraph& start) {
    std::array<std::optional<SparseChain>, kSparseChainsPerBlock> made;
    share_out(made.size(), [&](std::size_t own) {
      const std::uint64_t chain = first_chain + own;
      made[own].emplace(schedule, RandomStream(seed, chain, Purpose::kMoves), start(chain));
    });
    for (std::optional<SparseChain>& chain : made) chains_.push_back(*std::move(chain));
  }

  void advance() override {
    share_out(chains_.size(), [&](std::size_t chain) { chains_[chain].advance(); });
  }

  void measure(Tally& tally) const override {
    const std::span<std::vector<Edge>> graphs = scratch_graphs();
    share_out(graphs.size(),
              [&](std::size_t chain) { chains_[chain].graph().list_edges(graphs[chain]); });
    add_step_terms(graphs, tally);
  }

  void probe(Probes& probes) const override {
    const std::span<std::vector<Edge>> graphs = scratch_graphs();
    share_out(graphs.size(), [&](std::size_t chain) {
      chains_[chain].graph().list_edges(graphs[chain]);
      probes.add(graphs[chain], chain);
    });
  }

  void repeat_corner(Tally& tally) override {
    if (!corner_) corner_.emplace(tally.model(), chains_[0].graph().origin);
    std::array<CornerCopies::Terms, kSparseChainsPerBlock> terms;
    share_out(terms.size(), [&](std::size_t chain) {
      terms[chain] = corner_->measure(chains_[chain].graph(), chains_[chain].random());
    });
    for (std::size_t chain = 0; chain < terms.size(); ++chain)
      corner_->add(terms[chain], chain, tally);
  }

  std::vector<Edge> edges(std::size_t chain) const override {
    std::vector<Edge> list;
    chains_[chain].graph().list_edges(list);
    return list;
  }

  std::vector<std::span<std::byte>> state() override {
    std::vector<std::span<std::byte>> all;
    for (SparseChain& chain : chains_) std::ranges::copy(chain.state(), std::back_inserter(all));
    return all;
  }

 private:
  /// The calling thread's own.
  static std::span<std::vector<Edge>> scratch_graphs() {
    thread_local std::array<std::vector<Edge>, kSparseChainsPerBlock> graphs;
    return graphs;
  }

  LargeVector<SparseChain> chains_;
  std::optional<CornerCopies> corner_;
};

class SparsePlan final : public Plan {
 public:
  explicit SparsePlan(SparseSchedule schedule)
      : Plan({.chains_per_block = kSparseChainsPerBlock,
              .default_chains = 32,
              .measuring = {.controls = true,
                            .colours = kEdgeColours,
                            .draw_cost = schedule.nanoseconds() / kNanosecondsPerLine,
                            .least_corner_class = schedule.core_class},
              .chain_bytes = sizeof(Link) * most_links(schedule.problem, schedule.core_class) +
                             sizeof(std::uint32_t) * schedule.core_pairs(),
              .threads_per_block = 2 * kSparseChainsPerBlock}),
        schedule_(std::move(schedule)) {}

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t first_chain,
                                    const StartingGraph& start) const override {
    return std::make_unique<SparseBlock>(schedule_, seed, first_chain, start);
  }

 private:
  SparseSchedule schedule_;
};

double sparse_cost(const Problem& problem) {
  if (is_nearly_a_star(problem)) return 0;  // its draws are worth thousands of any other's
  const std::size_t core_class = choose_core_class(problem);
  if (most_links(problem, core_class) > kMostLinks) return std::numeric_limits<double>::infinity();
  constexpr double kWithCorner = 1.9;
  return kWithCorner * SparseSchedule(problem, core_class).nanoseconds();
}

}  // namespace

std::unique_ptr<Plan> plan_sparse(const Problem& problem, std::size_t core_class) {
  if (const double links = most_links(problem, core_class); links > kMostLinks) {
    throw InputError("sparse would list up to {:.0f} edges, more than its limit of {:.0f}", links,
                     kMostLinks);
  }
  return std::make_unique<SparsePlan>(SparseSchedule(problem, core_class));
}

Sampler sparse_sampler() {
  return {.name = "sparse",
          .description = "a dense core of hubs and lists for the rest, for large sparse networks",
          .stream_version = 3,
          .cost = sparse_cost,
          .plan = [](const Problem& problem) {
            if (is_nearly_a_star(problem)) return plan_star(problem);
            return plan_sparse(problem, choose_core_class(problem));
          }};
}

}  // namespace mgmoments::samplers
