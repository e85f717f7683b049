#include "mgmoments/samplers/sparse/sparse.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "mgmoments/core/error.hpp"
#include "mgmoments/samplers/controls/measure_edges.hpp"
#include "mgmoments/samplers/sparse/fringe_moves.hpp"
#include "mgmoments/samplers/sweep.hpp"

namespace mgmoments::samplers {
namespace {

constexpr double kMostStubs = 1e9;
constexpr std::size_t kSparseChainsPerBlock = 2;  // each scales its controls by the other's counts
constexpr std::size_t kPassesPerDraw = 2;
constexpr std::size_t kCoreSweepsPerPass = 2;

/// Whether some nodes below `core_class` have many parallel edges to the top hub.
bool leaves_heavy_fringe(const Problem& problem, std::size_t core_class) {
  return core_class > 0 && problem.fitted(core_class - 1, problem.class_count() - 1) >= 2;
}

/// The core takes the classes whose edges to the hubs are likely enough for sweeps to move them, as
/// long as its triangle stays in proportion to the edges.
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
    return members(a) == 1 || problem.fitted(a, members(a) == 2 ? top : second) >= 0.25;
  };
  std::size_t core_class = problem.class_count();
  while (core_class > 0 && suits(core_class - 1) && fits(core_class - 1)) --core_class;

  // Nodes that are heavy only with the top hub join all together or not at all: beside a heavy
  // fringe, whose edges to that hub are pinned, they would be cut off.
  std::size_t with_heavy = core_class;
  while (leaves_heavy_fringe(problem, with_heavy)) --with_heavy;
  return fits(with_heavy) ? with_heavy : core_class;
}

/// One chain's draw, in lines turned.
double sparse_draw_cost(const Problem& problem, std::size_t core_class) {
  double fringe_stubs = 0;
  for (std::size_t a = 0; a < core_class; ++a) {
    const auto& [degree, nodes] = problem.space.classes()[a];
    fringe_stubs += static_cast<double>(nodes) * static_cast<double>(degree);
  }
  const NodeId members = problem.node_count() - problem.classes.first(core_class);
  return 8 * fringe_stubs + 8 * problem.distinct_edges +
         static_cast<double>(kPassesPerDraw * kCoreSweepsPerPass * triangle_size(members) +
                             triangle_size(problem.class_count()));
}

struct SparseSchedule {
  SparseSchedule(const Problem& source, std::size_t core_class)
      : problem(source),
        layout(problem, core_class),
        core(problem, layout.first_core_node(), layout.first_core_node()),
        measuring{true, kEdgeColours, sparse_draw_cost(problem, core_class), core_class},
        has_heavy_fringe(leaves_heavy_fringe(problem, core_class)) {
    std::vector<double> neighbours;
    std::vector<double> squares;
    for (NodeId node = layout.first_core_node(); node < problem.node_count(); ++node) {
      neighbours.push_back(problem.rows[problem.classes.part_of(node)].neighbours);
      squares.push_back(neighbours.back() * neighbours.back());
    }
    // A large core passes weight among its hubs, but a small one has only the exchanges.
    const double joined = std::accumulate(neighbours.begin(), neighbours.end(), 0.0);
    exchanges = 2 + static_cast<std::size_t>(
                        std::clamp(layout.fringe_stubs() / 16.0, joined / 5, 4 * joined));
    odds = {Lottery(neighbours), Lottery(squares)};
  }

  const Problem& problem;
  StubLayout layout;
  Sweep core;
  Measuring measuring;
  bool has_heavy_fringe;  ///< as in a near-star with too many nodes for the core
  fringe::CoreOdds odds;
  std::size_t exchanges = 0;  ///< proposed between the fringe and the core in each pass
};

class SparseChain {
 public:
  SparseChain(const SparseSchedule& schedule, const RandomStream& random,
              const std::vector<Edge>& start)
      : schedule_(schedule), graph_(schedule.layout, start), random_(random) {}

  /// The kinds of move take turns, since each passes weight on to the next.
  void advance() {
    const NodeId members = schedule_.layout.core_size();
    for (std::size_t pass = 0; pass < kPassesPerDraw; ++pass) {
      if (schedule_.has_heavy_fringe) {
        graph_.unpin();
        fringe::trade_by_weight(graph_, random_);
      }
      if (schedule_.layout.fringe_stubs() > 0) {
        graph_.repin(random_);
        fringe::trade_mates(graph_, random_);
        if (members >= 3) fringe::change_members(graph_, schedule_.odds, random_);
        if (members >= 2)
          fringe::exchange_with_core(graph_, schedule_.exchanges, schedule_.odds, random_);
      }
      for (std::size_t sweep = 0; sweep < kCoreSweepsPerPass; ++sweep) run(schedule_.core);
    }
  }

  const StubGraph& graph() const { return graph_; }

  std::vector<std::span<std::byte>> state() {
    return {bytes_of_value(random_), bytes_of(graph_.mate), bytes_of(graph_.in_use),
            bytes_of(graph_.core)};
  }

  void run(const Sweep& sweep) {
    sweep.run(random_, [this](std::span<const Stretch> stretches) {
      turn_lines(stretches, graph_.core.data(), random_);
    });
  }

 private:
  const SparseSchedule& schedule_;
  StubGraph graph_;
  RandomStream random_;
};

class SparseBlock final : public Block {
 public:
  SparseBlock(const SparseSchedule& schedule, std::uint64_t seed, std::uint64_t first_chain,
              const StartingGraph& start)
      : schedule_(schedule) {
    for (std::uint64_t chain = first_chain; chain < first_chain + kSparseChainsPerBlock; ++chain) {
      chains_.emplace_back(schedule, RandomStream(seed, chain, Purpose::kMoves), start(chain));
    }
  }

  void advance() override {
    for (SparseChain& chain : chains_) chain.advance();
  }

  void measure(Tally& tally) const override { add_step_terms(list_graphs(), tally); }

  void probe(Probes& probes) const override {
    const auto graphs = list_graphs();
    for (std::size_t chain = 0; chain < graphs.size(); ++chain) probes.add(graphs[chain], chain);
  }

  void repeat_corner(Tally& tally) override {
    const std::size_t first_class = tally.model().corner.first_class;
    const NodeId first = schedule_.problem.classes.first(first_class);
    const NodeId origin = schedule_.layout.first_core_node();
    if (!corner_) corner_.emplace(schedule_.problem, first, origin);
    for (std::size_t chain = 0; chain < chains_.size(); ++chain) {
      chains_[chain].run(*corner_);
      chains_[chain].graph().list_core_edges(first - origin, corner_edges_);
      add_plain_terms(corner_edges_, chain, tally, first_class);
    }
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
  /// Valid until this thread next lists them.
  std::span<const std::vector<Edge>> list_graphs() const {
    thread_local std::array<std::vector<Edge>, kSparseChainsPerBlock> graphs;
    for (std::size_t chain = 0; chain < graphs.size(); ++chain)
      chains_[chain].graph().list_edges(graphs[chain]);
    return graphs;
  }

  const SparseSchedule& schedule_;
  LargeVector<SparseChain> chains_;
  std::optional<Sweep> corner_;
  std::vector<Edge> corner_edges_;
};

class SparsePlan final : public Plan {
 public:
  explicit SparsePlan(SparseSchedule schedule)
      : Plan(
            {.chains_per_block = kSparseChainsPerBlock,
             .default_chains = 32,
             .measuring = schedule.measuring,
             .chain_bytes = 4.0 * static_cast<double>(schedule.layout.stub_count() +
                                                      triangle_size(schedule.layout.core_size()))}),
        schedule_(std::move(schedule)) {}

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t first_chain,
                                    const StartingGraph& start) const override {
    return std::make_unique<SparseBlock>(schedule_, seed, first_chain, start);
  }

 private:
  SparseSchedule schedule_;
};

double sparse_cost(const Problem& problem) {
  const std::size_t core_class = choose_core_class(problem);
  if (StubLayout::stubs_needed(problem, core_class) > kMostStubs) {
    return std::numeric_limits<double>::infinity();
  }
  constexpr double kNanosecondsPerLine = 6;
  return kNanosecondsPerLine * sparse_draw_cost(problem, core_class);
}

}  // namespace

std::unique_ptr<Plan> plan_sparse(const Problem& problem, std::size_t core_class) {
  if (const double stubs = StubLayout::stubs_needed(problem, core_class); stubs > kMostStubs) {
    throw InputError("sparse would list {:.0f} ends of edges, more than its limit of {:.0f}", stubs,
                     kMostStubs);
  }
  return std::make_unique<SparsePlan>(SparseSchedule(problem, core_class));
}

Sampler sparse_sampler() {
  return {.name = "sparse",
          .description = "a dense core of hubs and lists for the rest, for large sparse networks",
          .stream_version = 2,
          .cost = sparse_cost,
          .plan = [](const Problem& problem) {
            return plan_sparse(problem, choose_core_class(problem));
          }};
}

}  // namespace mgmoments::samplers
