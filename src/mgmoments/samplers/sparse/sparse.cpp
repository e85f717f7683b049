#include "mgmoments/samplers/sparse/sparse.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/chance.hpp"
#include "mgmoments/samplers/controls/measure_edges.hpp"
#include "mgmoments/samplers/sparse/corner.hpp"
#include "mgmoments/samplers/sparse/hub_moves.hpp"
#include "mgmoments/samplers/sparse/star.hpp"
#include "mgmoments/samplers/sweep.hpp"

namespace mgmoments::samplers {
namespace {

constexpr std::size_t kMostLinks = 500'000'000;
constexpr double kNanosecondsPerLine = 0.5;       // in the lanes of CornerCopies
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

/// No graph has more distinct edges within the fringe, or that touch it.
struct MostLinks {
  MostLinks(const Problem& problem, std::size_t core_class) {
    const Degree fringe = problem.classes.first(core_class);
    const Degree members = problem.node_count() - fringe;
    Degree inner_ends = 0;
    std::array<Degree, 2> outer_ends{};
    for (std::size_t a = 0; a < problem.class_count(); ++a) {
      const auto& [degree, size, in_degree] = problem.space.classes()[a];
      const auto nodes = static_cast<Degree>(size);
      const bool is_member = a >= core_class;
      if (!is_member) inner_ends += nodes * std::min(degree, fringe - 1);
      outer_ends[is_member ? 1 : 0] += nodes * std::min(degree, is_member ? fringe : members);
    }
    const Degree most_outer = std::ranges::min(outer_ends);
    inner = static_cast<std::size_t>(inner_ends / 2);
    all =
        static_cast<std::size_t>(std::min(inner_ends / 2 + most_outer, problem.space.edge_count()));
  }

  std::size_t inner;
  std::size_t all;
};

struct SparseSchedule {
  SparseSchedule(const Problem& source, std::size_t first_core_class)
      : problem(source),
        core_class(first_core_class),
        origin(problem.classes.first(core_class)),
        most_links(problem, core_class),
        core(problem, origin, origin),
        hub_moves(problem, core_class) {}

  double core_pairs() const {
    return static_cast<double>(triangle_size(problem.node_count() - origin));
  }

  /// Of one chain's draw, with its measuring but for the heavy corner's.
  double nanoseconds() const {
    return 28 * problem.distinct_edges + 12 * static_cast<double>(hub_moves.count()) +
           10 * core_pairs() + 10 * static_cast<double>(triangle_size(problem.class_count()));
  }

  const Problem& problem;
  std::size_t core_class;
  NodeId origin;
  MostLinks most_links;
  Sweep core;
  HubMoves hub_moves;
};

/// Scratch, which is the calling thread's own.
std::pair<InnerCycles&, OuterCycles&> cleared_cycles(const SparseGraph& graph) {
  thread_local InnerCycles inner;
  thread_local OuterCycles outer;
  inner.clear();
  outer.clear(graph);
  return {inner, outer};
}

/// Idle threads share a draw's work on the inner links, the outer ones and the core.
class SparseChain {
 public:
  SparseChain(const SparseSchedule& schedule, RandomStream seeds,
              std::span<const Edge> sorted_start)
      : schedule_(schedule),
        graph_(schedule.problem.node_count(), schedule.origin, schedule.most_links.all),
        streams_{Stream(seeds), Stream(seeds), Stream(seeds)} {
    auto [inner, outer] = cleared_cycles(graph_);
    for (const auto& [source, target, weight] : sorted_start) {
      if (source >= graph_.origin) {
        graph_.core_weight(source, target) += static_cast<std::uint32_t>(weight);
      } else if (weight > 0) {
        (target < graph_.origin ? inner.held : outer.held)
            .push_back(Link::of(source, target, static_cast<std::uint32_t>(weight)));
      }
    }
    for (const Part part : {kInner, kOuter}) {
      for (Link& link : gather(part, inner, outer)) link = with_any_parity(link, seeds);
    }
  }

  void advance() {
    const auto cycles = cleared_cycles(graph_);
    InnerCycles& inner = cycles.first;
    OuterCycles& outer = cycles.second;
    const bool is_near_star = schedule_.hub_moves.is_near_star();
    if (is_near_star) split_and_rehang(inner, outer);
    share_out(3, [&](std::size_t part) {
      if (part == kCore) return sweep_core();
      if (part == kInner) {
        if (!is_near_star) inner.split(graph_.links(graph_.inner), random(kInner));
        return inner.shuffle(random(kInner));
      }
      if (!is_near_star) outer.split(graph_.links(graph_.outer), random(kOuter));
      outer.shuffle(random(kOuter));
    });
    schedule_.hub_moves.exchange_with_core(inner, outer, graph_, random(kCore));
    trade_ends(inner, outer, random(kOuter));
    share_out(3, [&](std::size_t part) {
      if (part == kCore) return sweep_core();
      if (part == kInner) inner.rejoin(random(kInner));
      gather(part, inner, outer);
    });
  }

  RandomStream& core_random() { return random(kCore); }
  const SparseGraph& graph() const { return graph_; }

  std::vector<std::span<std::byte>> state() {
    return {bytes_of_value(random(kInner)), bytes_of_value(random(kOuter)),
            bytes_of_value(random(kCore)),  bytes_of_value(graph_.inner),
            bytes_of_value(graph_.outer),   bytes_of(graph_.room),
            bytes_of(graph_.core)};
  }

 private:
  enum Part : std::size_t { kInner, kOuter, kCore };

  struct alignas(64) Stream {
    explicit Stream(RandomStream& seeds) : random(branch_off(seeds)) {}
    RandomStream random;
  };

  RandomStream& random(Part part) { return streams_[part].random; }

  static Link with_any_parity(const Link& link, RandomStream& random) {
    return Link::of(link.source, link.target, link.weight(), random() % 2 == 0);
  }

  /// The outer links begin where no inner one can lie, so that both may be gathered at once.
  std::span<Link> gather(std::size_t part, const InnerCycles& inner, const OuterCycles& outer) {
    if (part == kInner) {
      graph_.inner.count = inner.gather(graph_.origin, graph_.room.data());
      return graph_.links(graph_.inner);
    }
    const std::size_t first = std::min(inner.size(), schedule_.most_links.inner);
    graph_.outer = {first, outer.gather(&graph_.room[first])};
    return graph_.links(graph_.outer);
  }

  void sweep_core() {
    schedule_.core.run(random(kCore), [this](std::span<const Stretch> stretches) {
      turn_lines(stretches, graph_.core.data(), random(kCore));
    });
  }

  void split_and_rehang(InnerCycles& inner, OuterCycles& outer) {
    const NodeId top = graph_.node_count - 1;
    std::span<const Link> links = graph_.links(graph_.outer);
    inner.split(graph_.links(graph_.inner), random(kInner));
    outer.split(take_before(top, links), random(kOuter));
    std::vector<std::uint32_t> weights(graph_.origin);
    for (const Link& link : links) weights[link.source] = link.weight();
    schedule_.hub_moves.rehang(inner, outer, weights, random(kOuter));
    std::vector<Link> spokes;
    spokes.reserve(weights.size());
    for (NodeId node = 0; node < graph_.origin; ++node) {
      if (weights[node] > 0)
        spokes.push_back(with_any_parity(Link::of(node, top, weights[node]), random(kOuter)));
    }
    outer.split(spokes, random(kOuter));
  }

  const SparseSchedule& schedule_;
  SparseGraph graph_;
  std::array<Stream, 3> streams_;
};

class SparseBlock final : public Block {
 public:
  SparseBlock(const SparseSchedule& schedule, std::uint64_t seed, std::uint64_t first_chain,
              const StartingGraph& start) {
    // A start costs several draws, so a block's chains share one. Their first draw parts them.
    std::vector<Edge> edges = start(first_chain + first_chain / kSparseChainsPerBlock % 2);
    sort_by_row(edges, schedule.problem);
    std::array<std::optional<SparseChain>, kSparseChainsPerBlock> made;
    share_out(made.size(), [&](std::size_t own) {
      made[own].emplace(schedule, RandomStream(seed, first_chain + own, Purpose::kMoves), edges);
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
    share_out(chains_.size(),
              [&](std::size_t chain) { chains_[chain].graph().probe(probes, chain); });
  }

  void repeat_corner(Tally& tally) override {
    if (!corner_) corner_.emplace(tally.model(), chains_[0].graph().origin);
    std::array<CornerCopies::Terms, kSparseChainsPerBlock> terms;
    share_out(terms.size(), [&](std::size_t chain) {
      terms[chain] = corner_->measure(chains_[chain].graph(), chains_[chain].core_random());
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
              .chain_bytes = static_cast<double>(sizeof(Link) * schedule.most_links.all) +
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
  if (MostLinks(problem, core_class).all > kMostLinks)
    return std::numeric_limits<double>::infinity();
  constexpr double kWithCorner = 1.9;
  return kWithCorner * SparseSchedule(problem, core_class).nanoseconds();
}

}  // namespace

std::unique_ptr<Plan> plan_sparse(const Problem& problem, std::size_t core_class) {
  if (const std::size_t links = MostLinks(problem, core_class).all; links > kMostLinks) {
    throw InputError("sparse would list up to {} edges, more than its limit of {}", links,
                     kMostLinks);
  }
  return std::make_unique<SparsePlan>(SparseSchedule(problem, core_class));
}

Sampler sparse_sampler() {
  return {.name = "sparse",
          .description = "a dense core of hubs and lists for the rest, for large sparse networks",
          .stream_version = 4,
          .cost = sparse_cost,
          .plan = [](const Problem& problem) {
            if (is_nearly_a_star(problem)) return plan_star(problem);
            return plan_sparse(problem, choose_core_class(problem));
          }};
}

}  // namespace mgmoments::samplers
